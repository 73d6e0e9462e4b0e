using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Ooze
{
    /// <summary>A world of slime, which is simulated on the CPU. Only one thread at a time may use it.</summary>
    public sealed unsafe partial class World : IDisposable
    {
        private readonly Dictionary<string, Array> keptArrays = new Dictionary<string, Array>();

        /// <summary>Creates a world, with the default settings unless a definition is given.</summary>
        public World(WorldDef? def = null)
        {
            var pins = default(Pins);
            var pinned = (def ?? new WorldDef()).Pin(ref pins);
            OozeException.Check(Native.ooze_world_create(&pinned, out var handle));
            Handle = handle;
        }

        internal WorldHandle Handle { get; }

        /// <summary>Frees the world and everything in it. Any later use of them throws an exception.</summary>
        public void Dispose() => Handle.Dispose();

        /// <summary>Copies an array that the library lends, so that no span outlives its memory.</summary>
        internal ReadOnlySpan<T> Keep<T>(string purpose, IntPtr first, int count) where T : unmanaged
        {
            if (!keptArrays.TryGetValue(purpose, out var array) || array.Length < count)
                keptArrays[purpose] = array = new T[count + count / 2 + 16];
            var kept = ((T[])array).AsSpan(0, count);
            new ReadOnlySpan<T>((void*)first, count).CopyTo(kept);
            GC.KeepAlive(this);
            return kept;
        }
    }

    internal sealed class WorldHandle : SafeHandle
    {
        public WorldHandle() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.ooze_world_destroy(handle);
            return true;
        }
    }

    /// <summary>A failure of the library, other than a bad argument or a destroyed object.</summary>
    public sealed class OozeException : Exception
    {
        private OozeException(Result result, string? message) : base(message) => Result = result;

        /// <summary>The kind of failure.</summary>
        public Result Result { get; }

        internal static void Check(Result result)
        {
            if (result == Result.Ok)
                return;
            string? message = Marshal.PtrToStringUTF8(Native.ooze_last_error());
            throw result switch
            {
                Result.BadArgument => new ArgumentException(message, Marshal.PtrToStringUTF8(Native.ooze_last_error_setting())),
                Result.StaleId => new ObjectDisposedException(null, message),
                _ => new OozeException(result, message),
            };
        }
    }
}
