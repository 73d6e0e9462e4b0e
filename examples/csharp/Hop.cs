using System;
using System.Numerics;
using Ooze;

using var world = new World();
var goo = world.AddGoo(new GooDef { Position = new Double3(0, 0.2, 0), Eyes = true });
var buffers = new MeshBuffers { Positions = new Vector3[20000], Normals = new Vector3[20000], Indices = new int[120000] };

goo.Move(new Vector3(1, 0, 0));
for (int frame = 0; frame < 120; ++frame)
{
    if (frame == 30)
        goo.Jump(3);
    world.Step(1.0 / 60);
    foreach (var each in world.Events)
    {
        if (each.Kind == EventKind.Landed && each.Body == goo)
            Console.WriteLine($"The slime landed at {each.Speed:F1} m/s.");
    }
}
var mesh = goo.WriteMesh(buffers);
Console.WriteLine($"It walked {goo.State.Center.X:F1} m, and has {mesh.TriangleCount} triangles.");
