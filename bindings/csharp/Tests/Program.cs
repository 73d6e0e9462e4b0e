using System;
using System.Diagnostics;
using System.Linq;
using System.Numerics;
using System.Reflection;

namespace Ooze.Tests
{
    /// <summary>Runs each public method as a test. No test framework is needed, so Mono runs the same program.</summary>
    internal static class Program
    {
        private const double Step = 1.0 / 60;

        public static void GooFallsAsInClosedForm()
        {
            using var world = new World(new WorldDef { Gravity = new Vector3(0, -2, 0), Floor = false });
            var goo = world.AddGoo(new GooDef { Material = GooMaterial.Jelly, Position = new Double3(1000, 5, 0), CellSize = 0.08f });
            for (int frame = 0; frame < 30; ++frame)
                world.Step(Step);
            Near(goo.State.Center.X, 1000, 1e-3);
            Near(goo.State.Center.Y, 4.75, 0.01);
            Near(goo.State.Mass, 50, 0.1);
            Near(world.Stats.Steps, 30, 0);
        }

        public static void SavingIntoABufferReusesIt()
        {
            using var world = new World();
            var goo = world.AddGoo(new GooDef { CellSize = 0.08f });
            byte[] buffer = Array.Empty<byte>();
            int size = world.Save(ref buffer);
            Assert(buffer.Take(size).SequenceEqual(world.Save()), "the buffer holds the snapshot");
            byte[] first = buffer;
            size = goo.Save(ref buffer);
            Assert(buffer == first && buffer.Take(size).SequenceEqual(goo.Save()), "the same buffer holds the body");
        }

        public static void OneBodyIsPausedSavedAndLoaded()
        {
            using var world = new World();
            var goo = world.AddGoo(new GooDef { Position = new Double3(0, 5, 0), CellSize = 0.08f });
            byte[] state = goo.Save();
            goo.SetPaused(true);
            world.Step(Step);
            Near(goo.State.Center.Y, 5, 1e-3);
            goo.SetPaused(false);
            for (int i = 0; i < 4; ++i) world.Step(Step);
            Near(goo.State.Center.Y, 4.978, 0.005);
            goo.Load(state);
            Near(goo.State.Center.Y, 5, 1e-3);
        }

        public static void MeshesEventsAndQueriesNameTheirBodies()
        {
            using var world = new World();
            var square = new TriangleMesh
            {
                Positions = new[] { new Vector3(-1, 0, -1), new Vector3(1, 0, -1), new Vector3(1, 0, 1), new Vector3(-1, 0, 1) },
                Indices = new[] { 0, 2, 1, 0, 3, 2 },
            };
            var shelf = world.AddCollider(new ColliderDef { Mesh = square, Position = new Double3(0, 1, 0) });
            var goo = world.AddGoo(new GooDef { Position = new Double3(0, 1.6, 0), CellSize = 0.06f, Eyes = true });
            bool hasLanded = false;
            for (int frame = 0; frame < 60; ++frame)
            {
                world.StartStep(Step);
                world.FinishStep();
                foreach (var each in world.Events)
                    hasLanded |= each.Kind == EventKind.Landed && each.Body == goo && each.Other.Collider == shelf;
            }
            Assert(hasLanded && goo.State.Grounded, "the goo landed on the shelf");
            var hit = world.CastRay(new Double3(0, 3, 0), -Vector3.UnitY, 5);
            Assert(new Goo(world, hit.Body.Goo).Equals(goo), "the ray hit the goo");
            Near(goo.ReadSurface().Volume, 0.05, 0.002);
            Near(goo.ReadEyes().Length, 2, 0);
            var def = goo.GetDef();
            Assert(def.Viscosity == null && def.Eyes, "the definition is the goo's");
            def.Ior = 1.5f;
            goo.Tune(def);
            Near(goo.GetMeshInfo(MeshDetail.Low).Ior, 1.5, 0);
            byte[] snapshot = world.Save();
            goo.Destroy();
            world.Load(snapshot);
            Assert(goo.Exists, "the snapshot holds the goo");
        }

        public static void ASteadyFrameMakesNoGarbage()
        {
            using var world = new World();
            var goo = world.AddGoo(new GooDef { CellSize = 0.08f, Eyes = true });
            var jelly = world.AddSoftBody(new SoftDef { Position = new Double3(0, 1, 3) });
            var query = new QueryDef { Ignored = goo };
            var buffers = new MeshBuffers { Positions = new Vector3[9999], Normals = new Vector3[9999], Indices = new int[59999] };
            long before = 0, seen = 0;
            for (int frame = 0; frame < 90; ++frame)
            {
                if (frame == 30)
                    before = GC.GetAllocatedBytesForCurrentThread();
                goo.Move(Vector3.UnitX);
                world.Step(Step);
                seen += goo.WriteMesh(buffers, origin: goo.State.Center).TriangleCount + goo.ReadEyes().Length + world.Events.Length;
                seen += jelly.ReadSkin().Positions.Length + world.OverlapSphere(default, 9, query).Length;
            }
            Near(GC.GetAllocatedBytesForCurrentThread() - before, 0, 0);
            Assert(seen > 10000, "there were triangles");
            Near(buffers.Normals[5].Length(), 1, 1e-4);
        }

        public static void ABadArgumentIsNamed()
        {
            using var world = new World();
            using var other = new World();
            var goo = world.AddGoo(new GooDef { CellSize = 0.08f });
            Refuses("viscosity", () => world.AddGoo(new GooDef { Viscosity = -2 }));
            Refuses("velocity", () => goo.Move(new Vector3(float.NaN)));
            Refuses("def", () => world.AddGoo(null!));
            Refuses("pixels", () => world.AddTexture(new byte[15], 2, 2));
            Refuses("other", () => goo.Merge(other.AddGoo(new GooDef { CellSize = 0.08f })));
            Refuses("Positions", () => goo.WriteMesh(new MeshBuffers { Positions = new Vector3[3] }));
            Refuses("Indices", () => world.AddShape(new TriangleMesh { Positions = new Vector3[3], Indices = new int[4] }));
            var triangle = new TriangleMesh { Positions = new Vector3[3], Indices = new int[3] };
            Refuses("Bones", () => world.AddSkinnedShape(triangle, new Rig { Bones = new int[4], BoneCount = 1 }));
            Refuses("Distances", () => world.AddCollider(new ColliderDef { Field = new Field { Distances = new float[7], Counts = new Int3(2, 2, 2) } }));
        }

        public static void AFreedObjectThrows()
        {
            var world = new World();
            var goo = world.AddGoo(new GooDef { CellSize = 0.08f });
            var gone = world.AddGoo(new GooDef { CellSize = 0.08f, Position = new Double3(2, 1, 0) });
            gone.Destroy();
            Throws<ObjectDisposedException>(() => gone.Jump(1));
            var particles = goo.ReadParticles();
            world.StartStep(Step);
            world.Dispose();
            world.Dispose();
            Throws<ObjectDisposedException>(() => goo.Jump(1));
            Throws<ObjectDisposedException>(() => world.Step(Step));
            Throws<InvalidOperationException>(() => default(Goo).Jump(1));
            Near(particles.ToArray()[700].Position.Y, 0.2, 0.5);
        }

        /// <summary>Times the calls of bench/peers/interfaces.py.</summary>
        private static void Benchmark(int scale)
        {
            const int rounds = 15;
            using var world = new World(new WorldDef { Threads = 1, Sleep = false, CellSize = (float)Math.Pow(0.4 / (16000 * scale), 1.0 / 3) });
            var goo = world.AddGoo(new GooDef { Position = new Double3(0, 0.19, 0) });
            var vectors = Enumerable.Range(0, 4).Select(_ => new Vector3[20000]).ToArray();
            var thicknesses = new float[20000];
            var indices = new int[120000];
            byte[] saved = Array.Empty<byte>();
            var calls = new (string Name, Action Make)[]
            {
                ("step", () => world.Step(Step)),
                ("move", () => goo.Move(Vector3.Zero)),
                ("state", () => _ = goo.State),
                ("events", () => _ = world.Events.Length),
                ("ray", () => world.CastRay(new Double3(0, 1, 0), -Vector3.UnitY, 5)),
                ("particles", () => goo.ReadParticles()),
                ("mesh", () => goo.WriteMesh(new MeshBuffers
                {
                    Positions = vectors[0],
                    Normals = vectors[1],
                    Velocities = vectors[2],
                    Absorptions = vectors[3],
                    Thicknesses = thicknesses,
                    Indices = indices,
                })),
                ("save_and_load", () =>
                {
                    int size = goo.Save(ref saved);
                    goo.Load(new ReadOnlySpan<byte>(saved, 0, size));
                }),
                ("create_and_destroy", () => world.AddGoo(new GooDef { Position = new Double3(3, 0.19, 0) }).Destroy()),
            };
            foreach (var (name, make) in calls)
            {
                double[] times = Enumerable.Range(0, rounds).Select(_ =>
                {
                    world.Step(Step);
                    long start = Stopwatch.GetTimestamp();
                    make();
                    return (Stopwatch.GetTimestamp() - start) * 1e3 / Stopwatch.Frequency;
                }).OrderBy(time => time).ToArray();
                Console.WriteLine(FormattableString.Invariant($"CALL {name} {scale} {times[rounds / 2]} {times[rounds - 1]}"));
            }
        }

        private static void Assert(bool isTrue, string what)
        {
            if (!isTrue)
                throw new InvalidOperationException($"It is not so that {what}.");
        }

        private static void Near(double value, double wanted, double tolerance) =>
            Assert(Math.Abs(value - wanted) <= tolerance, $"{value} is within {tolerance} of {wanted}");

        private static T Throws<T>(Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (T exception)
            {
                return exception;
            }
            throw new InvalidOperationException($"No {typeof(T).Name} was thrown.");
        }

        private static void Refuses(string name, Action action) => Assert(Throws<ArgumentException>(action).ParamName == name, $"{name} was refused");

        private static void Main(string[] arguments)
        {
            if (arguments.Length > 0)
            {
                Benchmark(1);
                Benchmark(10);
                return;
            }
            var tests = typeof(Program).GetMethods(BindingFlags.Public | BindingFlags.Static | BindingFlags.DeclaredOnly);
            foreach (var test in tests)
                test.Invoke(null, null);
            Console.WriteLine($"C#: {tests.Length} tests passed.");
        }
    }
}
