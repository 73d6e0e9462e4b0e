using System;
using System.Runtime.InteropServices;

namespace Ooze
{
    internal static class Spans
    {
        /// <summary>
        /// What to pin of a span: its first item, or null if it is empty. Mono 6 cannot call the method that a fixed
        /// statement would use for a read-only span.
        /// </summary>
        public static ref T First<T>(ReadOnlySpan<T> span) => ref MemoryMarshal.GetReference(span.IsEmpty ? default : span);

        // A longer buffer has spare room, since a snapshot's size varies from step to step.
        public static unsafe int CopyInto(ref byte[] buffer, Native.OozeBytes bytes)
        {
            int size = checked((int)bytes.size);
            if (Arguments.NotNull(buffer, nameof(buffer)).Length < size) buffer = new byte[Math.Max(size, unchecked(size + size / 8))];
            new ReadOnlySpan<byte>((void*)bytes.data, size).CopyTo(buffer);
            return size;
        }
    }
}
