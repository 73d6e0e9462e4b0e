using System;
using System.Numerics;

namespace Ooze
{
    /// <summary>A position in metres. Doubles keep positions precise far from the origin.</summary>
    public readonly struct Double3
    {
        /// <summary>Makes a position from its coordinates.</summary>
        public Double3(double x, double y, double z) => (X, Y, Z) = (x, y, z);

        /// <summary>The first coordinate.</summary>
        public double X { get; }

        /// <summary>The second coordinate, which is up.</summary>
        public double Y { get; }

        /// <summary>The third coordinate.</summary>
        public double Z { get; }

        /// <summary>Widens a vector of floats.</summary>
        public static implicit operator Double3(Vector3 vector) => new Double3(vector.X, vector.Y, vector.Z);

        /// <summary>Rounds to floats.</summary>
        public static explicit operator Vector3(Double3 point) => new Vector3((float)point.X, (float)point.Y, (float)point.Z);

        /// <inheritdoc/>
        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    /// <summary>An axis-aligned box.</summary>
    public readonly struct Box
    {
        /// <summary>Makes a box from two opposite corners.</summary>
        public Box(Double3 min, Double3 max) => (Min, Max) = (min, max);

        /// <summary>The corner with the least coordinates.</summary>
        public Double3 Min { get; }

        /// <summary>The corner with the greatest coordinates.</summary>
        public Double3 Max { get; }
    }

    /// <summary>Two whole numbers.</summary>
    public readonly struct Int2
    {
        /// <summary>Makes the pair.</summary>
        public Int2(int x, int y) => (X, Y) = (x, y);

        /// <summary>The first number.</summary>
        public int X { get; }

        /// <summary>The second number.</summary>
        public int Y { get; }
    }

    /// <summary>Three whole numbers.</summary>
    public readonly struct Int3
    {
        /// <summary>Makes the triple.</summary>
        public Int3(int x, int y, int z) => (X, Y, Z) = (x, y, z);

        /// <summary>The first number.</summary>
        public int X { get; }

        /// <summary>The second number.</summary>
        public int Y { get; }

        /// <summary>The third number.</summary>
        public int Z { get; }
    }

    /// <summary>Names anything that can be hit or touched. The default value names nothing.</summary>
    public readonly partial struct Body : IEquatable<Body>
    {
        private readonly BodyKind kind;
        private readonly uint index, generation;

        private Body(BodyKind kind, uint index, uint generation) => (this.kind, this.index, this.generation) = (kind, index, generation);

        /// <summary>What the body is.</summary>
        public BodyKind Kind => kind;

        /// <summary>Whether two values name the same body.</summary>
        public static bool operator ==(Body left, Body right) => left.Equals(right);

        /// <summary>Whether two values name different bodies.</summary>
        public static bool operator !=(Body left, Body right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(Body other) => kind == other.kind && index == other.index && generation == other.generation;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Body other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine((int)kind, index, generation);
    }
}
