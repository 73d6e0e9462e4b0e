#include <BulletSoftBody/btSoftBodyRigidBodyCollisionConfiguration.h>
#include <BulletSoftBody/btSoftRigidDynamicsWorld.h>
#include <btBulletDynamicsCommon.h>

#include "bench/peers/peer.h"

namespace bench {
namespace {

btVector3 to_bullet(glm::vec3 v) { return {v.x, v.y, v.z}; }

class Bullet : public Peer {
public:
    Bullet(const SoftLayout& layout, const SpringModel& spring_model, int iterations) {
        btSoftBodyWorldInfo& info = world_.getWorldInfo();
        world_.setGravity(info.m_gravity = {0, -9.81f, 0});
        info.m_sparsesdf.setDefaultVoxelsz(SoftLayout::kSize);
        for (const auto& [center, size] : layout.solids) {
            btCollisionObject& solid = *objects_.emplace_back(std::make_unique<btRigidBody>(
                0, nullptr, boxes_.emplace_back(std::make_unique<btBoxShape>(to_bullet(size / 2.0f))).get()));
            solid.setWorldTransform(btTransform(btQuaternion::getIdentity(), to_bullet(center)));
            solid.setFriction(1);
            world_.addRigidBody(btRigidBody::upcast(&solid));
        }
        // Bullet's links have no spring constant. At their stiffest, they need the fewest iterations.
        const std::vector<btScalar> masses(spring_model.points.size(), spring_model.point_mass);
        for (const auto& [center, rotation] : layout.starts) {
            std::vector<btVector3> points(spring_model.points.size());
            for (size_t i = 0; i < points.size(); ++i)
                points[i] = to_bullet(center + rotation * spring_model.points[i]);
            auto body = std::make_unique<btSoftBody>(&info, int(points.size()), points.data(), masses.data());
            body->getCollisionShape()->setMargin(kMargin);
            body->m_materials[0]->m_kLST = 1;
            for (const glm::ivec2& spring : spring_model.springs) body->appendLink(spring.x, spring.y);
            for (size_t i = 0; layout.is_heaped && i < spring_model.faces.size(); ++i)
                body->appendFace(spring_model.faces[i].x, spring_model.faces[i].y, spring_model.faces[i].z);
            body->m_cfg.piterations = iterations;
            body->m_cfg.kDF = 0.5f;
            body->m_cfg.kDP = 0.01f;
            body->m_cfg.collisions =
                btSoftBody::fCollision::SDF_RS | (layout.is_heaped ? btSoftBody::fCollision::VF_SS : 0);
            body->setActivationState(DISABLE_DEACTIVATION);
            world_.addSoftBody(body.get());
            objects_.push_back(std::move(body));
        }
    }

    ~Bullet() override {
        for (const auto& object : objects_) world_.removeCollisionObject(object.get());
    }

    void step() override { world_.stepSimulation(btScalar(OOZE_STEP_SECONDS), 0); }

    double mean_height() const override {
        const btSoftBodyArray& bodies = world_.getSoftBodyArray();
        double sum = 0;
        for (int body = 0; body < bodies.size(); ++body) {
            for (int i = 0; i < bodies[body]->m_nodes.size(); ++i) sum += bodies[body]->m_nodes[i].m_x.y() - kMargin;
        }
        return sum / bodies.size() / bodies[0]->m_nodes.size();
    }

private:
    static constexpr float kMargin = 0.02f;

    btSoftBodyRigidBodyCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_{&configuration_};
    btDbvtBroadphase broadphase_;
    btSequentialImpulseConstraintSolver solver_;
    btSoftRigidDynamicsWorld world_{&dispatcher_, &broadphase_, &solver_, &configuration_};
    std::vector<std::unique_ptr<btBoxShape>> boxes_;
    std::vector<std::unique_ptr<btCollisionObject>> objects_;
};

} // namespace

std::unique_ptr<Peer> make_bullet(const SoftLayout& layout, const SpringModel& spring_model, int iterations) {
    return std::make_unique<Bullet>(layout, spring_model, iterations);
}

} // namespace bench
