using System;
using System.Collections.Generic;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Ooze
{
    internal static class Arguments
    {
        public static T NotNull<T>(T? value, string name) where T : class => value ?? throw new ArgumentNullException(name);

        public static uint Count(int value, string name) =>
            value >= 0 ? (uint)value : throw new ArgumentOutOfRangeException(name, value, $"{name} must be 0 or more.");

        public static void CheckLength(long length, long wanted, string name)
        {
            if (length != wanted)
                throw new ArgumentException($"{name} has {length} items but must have {wanted}.", name);
        }
    }

    /// <summary>Holds one call's arrays still, and checks that their lengths agree.</summary>
    internal struct Pins
    {
        private List<GCHandle>? handles;

        /// <summary>The number of vertices in the call's mesh.</summary>
        public long Vertices { get; private set; }

        public nuint Rows(Array? array, int width, string name, bool areVertices)
        {
            int length = array?.Length ?? 0;
            if (length % width != 0)
                throw new ArgumentException($"{name} has {length} items but must have a multiple of {width}.", name);
            if (areVertices)
                Vertices = length / width;
            return (nuint)(length / width);
        }

        public IntPtr Pin(Array? array, long length, string name)
        {
            if (array == null)
                return IntPtr.Zero;
            Arguments.CheckLength(array.Length, length, name);
            var handle = GCHandle.Alloc(array, GCHandleType.Pinned);
            (handles ??= new List<GCHandle>()).Add(handle);
            return handle.AddrOfPinnedObject();
        }

        public readonly void Free() => handles?.ForEach(handle => handle.Free());
    }

    /// <summary>Null stands for the value that makes the library take a setting from its preset.</summary>
    internal static class Presets
    {
        private const float FromPreset = -3.0e38f;

        public static float? Read(float value) => value == FromPreset ? null : value;

        public static Vector2? Read(Vector2 value) => value.X == FromPreset ? null : value;

        public static Vector3? Read(Vector3 value) => value.X == FromPreset ? null : value;

        public static Vector4? Read(Vector4 value) => value.X == FromPreset ? null : value;

        public static float Write(float? value) => value ?? FromPreset;

        public static Vector2 Write(Vector2? value) => value ?? new Vector2(FromPreset);

        public static Vector3 Write(Vector3? value) => value ?? new Vector3(FromPreset);

        public static Vector4 Write(Vector4? value) => value ?? new Vector4(FromPreset);
    }
}
