#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/SoftBody/SoftBodyCreationSettings.h>
#include <Jolt/Physics/SoftBody/SoftBodyMotionProperties.h>
#include <Jolt/RegisterTypes.h>

#include "bench/peers/peer.h"

namespace bench {
namespace {

using namespace JPH;

constexpr ObjectLayer kStill = 0, kMoving = 1;

Vec3 to_jolt(glm::vec3 v) { return {v.x, v.y, v.z}; }

Ref<SoftBodySharedSettings> settings_for(const SpringModel& spring_model) {
    Ref settings = new SoftBodySharedSettings;
    for (const glm::vec3& p : spring_model.points)
        settings->mVertices.emplace_back(Float3(p.x, p.y, p.z), Float3(0, 0, 0), 1 / spring_model.point_mass);
    for (const glm::ivec3& face : spring_model.faces)
        settings->AddFace({uint32(face.x), uint32(face.y), uint32(face.z)});
    for (const glm::ivec2& spring : spring_model.springs)
        settings->mEdgeConstraints.emplace_back(spring.x, spring.y, 1 / spring_model.spring_constant);
    settings->CalculateEdgeLengths();
    settings->Optimize();
    return settings;
}

class Jolt : public Peer {
public:
    Jolt(const SoftLayout& layout, const SpringModel& spring_model, int iterations) {
        pairs_.EnableCollision(kStill, kMoving);
        for (const ObjectLayer layer : {kStill, kMoving})
            layers_.MapObjectToBroadPhaseLayer(layer, BroadPhaseLayer(uint8(layer)));
        filter_ = std::make_unique<ObjectVsBroadPhaseLayerFilterTable>(layers_, 2, pairs_, 2);
        system_.Init(uint(layout.starts.size() + layout.solids.size()), 0, 1024, 1024, layers_, *filter_, pairs_);
        BodyInterface& bodies = system_.GetBodyInterface();
        for (const auto& [center, size] : layout.solids) {
            bodies.CreateAndAddBody(
                {new BoxShape(to_jolt(size / 2.0f)), to_jolt(center), Quat::sIdentity(), EMotionType::Static, kStill},
                EActivation::DontActivate);
        }
        const Ref<SoftBodySharedSettings> shared = settings_for(spring_model);
        for (const auto& [center, rotation] : layout.starts) {
            SoftBodyCreationSettings body(shared, to_jolt(center), {rotation.x, rotation.y, rotation.z, rotation.w},
                                          kMoving);
            body.mNumIterations = iterations;
            body.mAllowSleeping = false;
            body.mFriction = 0.5f;
            body.mLinearDamping = 0.5f;
            ids_.push_back(bodies.CreateAndAddSoftBody(body, EActivation::Activate));
        }
        system_.OptimizeBroadPhase();
    }

    void step() override { system_.Update(float(OOZE_STEP_SECONDS), 1, &scratch_, &jobs_); }

    double mean_height() const override {
        double sum = 0;
        for (const BodyID& id : ids_) {
            const BodyLockRead lock(system_.GetBodyLockInterfaceNoLock(), id);
            const Body& body = lock.GetBody();
            const auto& vertices =
                static_cast<const SoftBodyMotionProperties*>(body.GetMotionProperties())->GetVertices();
            for (const SoftBodyVertex& vertex : vertices)
                sum += (body.GetCenterOfMassTransform() * vertex.mPosition).GetY() / double(vertices.size());
        }
        return sum / double(ids_.size());
    }

private:
    TempAllocatorImpl scratch_{64 << 20};
    JobSystemSingleThreaded jobs_{cMaxPhysicsJobs};
    ObjectLayerPairFilterTable pairs_{2};
    BroadPhaseLayerInterfaceTable layers_{2, 2};
    std::unique_ptr<ObjectVsBroadPhaseLayerFilterTable> filter_;
    PhysicsSystem system_;
    std::vector<BodyID> ids_;
};

} // namespace

std::unique_ptr<Peer> make_jolt(const SoftLayout& layout, const SpringModel& spring_model, int iterations) {
    if (Factory::sInstance == nullptr) {
        RegisterDefaultAllocator();
        Factory::sInstance = new Factory;
        RegisterTypes();
    }
    return std::make_unique<Jolt>(layout, spring_model, iterations);
}

} // namespace bench
