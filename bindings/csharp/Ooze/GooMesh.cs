using System;
using System.Numerics;

namespace Ooze
{
    /// <summary>Where <see cref="Goo.WriteMesh"/> puts a mesh. A span that is empty is skipped.</summary>
    public ref struct MeshBuffers
    {
        /// <summary>Each vertex's position in metres, from the origin that is asked for.</summary>
        public Span<Vector3> Positions { get; set; }

        /// <summary>Each vertex's unit normal.</summary>
        public Span<Vector3> Normals { get; set; }

        /// <summary>Each vertex's velocity, in metres a second.</summary>
        public Span<Vector3> Velocities { get; set; }

        /// <summary>Each vertex's colour, as the absorption of red, green and blue light in each metre.</summary>
        public Span<Vector3> Absorptions { get; set; }

        /// <summary>The metres of goo behind each vertex, against its normal.</summary>
        public Span<float> Thicknesses { get; set; }

        /// <summary>Each vertex in the goo's shape at rest, in radii, for projecting a pattern.</summary>
        public Span<Vector3> RestPositions { get; set; }

        /// <summary>Each vertex's u and v in the face, from 0 to 1 across and down, and the face's opacity.</summary>
        public Span<Vector3> FaceCoordinates { get; set; }

        /// <summary>Three vertex numbers for each triangle.</summary>
        public Span<int> Indices { get; set; }
    }

    public readonly unsafe partial struct Goo
    {
        /// <summary>A copy of the goo's settings, to change and pass to <see cref="Tune"/>.</summary>
        public GooDef GetDef()
        {
            Native.OozeGooDef made;
            OozeException.Check(Native.ooze_goo_get_def(World.Handle, Id, &made, (nuint)sizeof(Native.OozeGooDef)));
            return new GooDef(made);
        }

        /// <summary>Writes the goo's closed surface, with its strings and drops, at the world's present time.</summary>
        /// <param name="buffers">Spans that are at least as long as <see cref="GetMeshInfo"/> says.</param>
        /// <param name="detail">The number of triangles.</param>
        /// <param name="origin">The point that positions are measured from.</param>
        /// <param name="clockwise">Whether triangles are clockwise from outside, in right-handed coordinates.</param>
        /// <returns>The numbers of vertices and triangles that were written, and the goo's look.</returns>
        public GooMeshInfo WriteMesh(in MeshBuffers buffers, MeshDetail detail = MeshDetail.Medium, Double3 origin = default, bool clockwise = false)
        {
            var info = GetMeshInfo(detail);
            fixed (Vector3* positions = Checked(buffers.Positions, info.VertexCount, nameof(buffers.Positions)))
            fixed (Vector3* normals = Checked(buffers.Normals, info.VertexCount, nameof(buffers.Normals)))
            fixed (Vector3* velocities = Checked(buffers.Velocities, info.VertexCount, nameof(buffers.Velocities)))
            fixed (Vector3* absorptions = Checked(buffers.Absorptions, info.VertexCount, nameof(buffers.Absorptions)))
            fixed (float* thicknesses = Checked(buffers.Thicknesses, info.VertexCount, nameof(buffers.Thicknesses)))
            fixed (Vector3* rest = Checked(buffers.RestPositions, info.VertexCount, nameof(buffers.RestPositions)))
            fixed (Vector3* face = Checked(buffers.FaceCoordinates, info.VertexCount, nameof(buffers.FaceCoordinates)))
            fixed (int* indices = Checked(buffers.Indices, 3 * info.TriangleCount, nameof(buffers.Indices)))
            {
                var def = new Native.OozeGooMeshDef
                {
                    size = (nuint)sizeof(Native.OozeGooMeshDef),
                    origin = origin,
                    detail = (int)detail,
                    clockwise = clockwise ? 1 : 0,
                    vertex_capacity = (nuint)info.VertexCount,
                    triangle_capacity = (nuint)info.TriangleCount,
                    positions = (IntPtr)positions,
                    normals = (IntPtr)normals,
                    velocities = (IntPtr)velocities,
                    absorptions = (IntPtr)absorptions,
                    thicknesses = (IntPtr)thicknesses,
                    rest_positions = (IntPtr)rest,
                    face_coordinates = (IntPtr)face,
                    indices = (IntPtr)indices,
                };
                OozeException.Check(Native.ooze_goo_write_mesh(World.Handle, Id, &def));
            }
            return info;
        }

        private static Span<T> Checked<T>(Span<T> span, int length, string name) =>
            span.IsEmpty || span.Length >= length ? span : throw new ArgumentException($"{name} has {span.Length} items but needs {length}.", name);
    }
}
