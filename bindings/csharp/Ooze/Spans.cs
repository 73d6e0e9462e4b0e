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
    }
}
