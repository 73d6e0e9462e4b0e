#include "stage/run/bullet_physics.h"

#include <BulletCollision/CollisionShapes/btShapeHull.h>
#include <btBulletDynamicsCommon.h>

#include <deque>

namespace stage {
namespace {

constexpr int kSubsteps = 4;
constexpr double kSubstepSeconds = OOZE_STEP_SECONDS / kSubsteps;

btVector3 to_bullet(dvec3 v) { return {v.x, v.y, v.z}; }
dvec3 from_bullet(const btVector3& v) { return {v.x(), v.y(), v.z()}; }
btTransform pose_of(dvec3 position, const dquat& rotation) {
    return btTransform({rotation.x, rotation.y, rotation.z, rotation.w}, to_bullet(position));
}

dvec3 center_of(const SceneCollider& collider) {
    return collider.def.mass > 0 ? make_vec3(collider.def.center_of_mass) : vec3(0);
}

std::unique_ptr<btCollisionShape> hull_of(const Mesh& mesh, dvec3 center) {
    constexpr size_t kMaxHullVertices = 64;
    auto hull = std::make_unique<btConvexHullShape>();
    for (const vec3& position : mesh.positions) hull->addPoint(to_bullet(dvec3(position) - center), false);
    hull->setMargin(0);
    hull->optimizeConvexHull();
    if (size_t(hull->getNumPoints()) > kMaxHullVertices) {
        btShapeHull simplified(hull.get());
        simplified.buildHull(0);
        hull = std::make_unique<btConvexHullShape>(simplified.getVertexPointer()->m_floats, simplified.numVertices());
    }
    hull->setMargin(1e-3);
    hull->recalcLocalAabb();
    // With polyhedral faces, Bullet finds a whole contact patch at once.
    hull->initializePolyhedralFeatures();
    return hull;
}

} // namespace

struct BulletPhysics::Shapes {
    explicit Shapes(const Scene& scene) {
        for (const SceneCollider& collider : scene.colliders) collider_shapes.push_back(shape_of(collider));
        const double* bounds = scene.world.bounds;
        if (scene.world.floor != 0) planes.emplace_back(btVector3(0, 1, 0), 0);
        for (int axis = 0; axis < 3 && bounds[axis] < bounds[axis + 3]; ++axis) {
            const btVector3 normal = to_bullet(glm::dmat3(1)[axis]);
            planes.emplace_back(normal, bounds[axis]);
            planes.emplace_back(-normal, -bounds[axis + 3]);
        }
        // Four iterations let a box find all its corners on a plane.
        configuration.setPlaneConvexMultipointIterations(4, 4);
    }

    std::unique_ptr<btCollisionShape> shape_of(const SceneCollider& collider) {
        const OozeColliderDef& def = collider.def;
        if (!collider.goo.empty()) return std::make_unique<btEmptyShape>();
        const bool is_centered = center_of(collider) == dvec3(0);
        if (def.shape == OOZE_COLLIDER_SPHERE && is_centered) return std::make_unique<btSphereShape>(def.sphere);
        if (def.shape == OOZE_COLLIDER_BOX && is_centered) {
            auto box = std::make_unique<btBoxShape>(to_bullet(max(make_vec3(def.box), 1e-3f) / 2.0f));
            box->setMargin(std::min(box->getMargin(), 1e-3));
            box->initializePolyhedralFeatures();
            return box;
        }
        if (def.mass > 0) return hull_of(collider.mesh, center_of(collider));
        btTriangleMesh& triangles = meshes.emplace_back();
        const Mesh& mesh = collider.mesh;
        for (size_t i = 0; i < mesh.indices.size(); i += 3) {
            const auto corner = [&](size_t k) { return to_bullet(mesh.positions[mesh.indices[i + k]]); };
            triangles.addTriangle(corner(0), corner(1), corner(2));
        }
        return std::make_unique<btBvhTriangleMeshShape>(&triangles, false);
    }

    btDefaultCollisionConfiguration configuration;
    std::deque<btTriangleMesh> meshes;
    std::deque<btStaticPlaneShape> planes;
    std::vector<std::unique_ptr<btCollisionShape>> collider_shapes;
};

/// A Bullet world that exists for one step.
class BulletPhysics::Step {
public:
    Step(const Scene& scene, Shapes& shapes, std::span<RigidState> states)
        : scene_(scene),
          states_(states),
          dispatcher_(&shapes.configuration),
          world_(&dispatcher_, &broadphase_, &solver_, &shapes.configuration) {
        world_.setGravity(to_bullet(make_vec3(scene.world.gravity)));
        world_.getSolverInfo().m_numIterations = 30;
        for (size_t i = 0; i < states.size(); ++i) add(scene.colliders[i], shapes.collider_shapes[i].get(), states[i]);
        for (btStaticPlaneShape& plane : shapes.planes) {
            bodies_.emplace_back(0, nullptr, &plane).setFriction(std::sqrt(scene.world.floor_friction));
            world_.addRigidBody(&bodies_.back());
        }
    }

    ~Step() {
        for (btHingeConstraint& hinge : hinges_) world_.removeConstraint(&hinge);
    }

    void run() {
        for (int substep = 0; substep < kSubsteps; ++substep) {
            for (size_t i = 0; i < states_.size(); ++i) {
                bodies_[i].applyCentralForce(to_bullet(states_[i].force));
                bodies_[i].applyTorque(to_bullet(states_[i].torque));
                if (!bodies_[i].isKinematicObject()) continue;
                btTransform next;
                btTransformUtil::integrateTransform(bodies_[i].getWorldTransform(), to_bullet(states_[i].velocity),
                                                    to_bullet(states_[i].spin), kSubstepSeconds, next);
                bodies_[i].setWorldTransform(next);
            }
            world_.stepSimulation(kSubstepSeconds, 0);
        }
        for (size_t i = 0; i < states_.size(); ++i) {
            if (scene_.colliders[i].def.mass == 0) continue;
            const btQuaternion rotation = bodies_[i].getOrientation();
            const dquat orientation = normalize(dquat(rotation.w(), rotation.x(), rotation.y(), rotation.z()));
            states_[i] = {
                from_bullet(bodies_[i].getCenterOfMassPosition()) - orientation * center_of(scene_.colliders[i]),
                orientation, from_bullet(bodies_[i].getLinearVelocity()), from_bullet(bodies_[i].getAngularVelocity())};
        }
    }

private:
    void add(const SceneCollider& collider, btCollisionShape* shape, const RigidState& state) {
        const OozeColliderDef& def = collider.def;
        const dvec3 center = center_of(collider);
        btRigidBody::btRigidBodyConstructionInfo info(def.mass, nullptr, shape,
                                                      to_bullet(def.mass > 0 ? make_vec3(def.inertia) : vec3(0)));
        info.m_startWorldTransform = pose_of(state.position + state.orientation * center, state.orientation);
        // Bullet multiplies two frictions, so a contact gets their geometric mean.
        info.m_friction = std::sqrt(def.friction);
        info.m_angularDamping = 0.2; // without damping a ball would roll for ever
        btRigidBody& body = bodies_.emplace_back(info);
        body.setLinearVelocity(to_bullet(state.velocity));
        body.setAngularVelocity(to_bullet(state.spin));
        body.setActivationState(DISABLE_DEACTIVATION);
        if (def.mass == 0 && (state.velocity != dvec3(0) || state.spin != dvec3(0)))
            body.setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
        if (def.mass > 0) {
            // Continuous collision detection, for a body that moves by more than half its thickness in a substep.
            btVector3 low, high;
            shape->getAabb(btTransform::getIdentity(), low, high);
            const double thickness = (high - low)[(high - low).minAxis()];
            body.setCcdMotionThreshold(0.5 * thickness);
            body.setCcdSweptSphereRadius(0.2 * thickness);
        }
        world_.addRigidBody(&body);
        if (!collider.hinge) return;
        const dquat start(def.orientation[3], def.orientation[0], def.orientation[1], def.orientation[2]);
        world_.addConstraint(
            &hinges_.emplace_back(body, ground_, to_bullet(-center), to_bullet(make_vec3(def.position)),
                                  to_bullet(conjugate(start) * *collider.hinge), to_bullet(*collider.hinge)));
    }

    const Scene& scene_;
    std::span<RigidState> states_;
    btRigidBody ground_{0, nullptr, nullptr};
    std::deque<btRigidBody> bodies_; ///< one for each collider, then one for each plane
    std::deque<btHingeConstraint> hinges_;
    btCollisionDispatcher dispatcher_;
    btDbvtBroadphase broadphase_;
    btSequentialImpulseConstraintSolver solver_;
    btDiscreteDynamicsWorld world_;
};

BulletPhysics::BulletPhysics(const Scene& scene) : scene_(scene), shapes_(std::make_unique<Shapes>(scene)) {}

BulletPhysics::~BulletPhysics() = default;

void BulletPhysics::step(std::span<RigidState> states) const { Step(scene_, *shapes_, states).run(); }

} // namespace stage
