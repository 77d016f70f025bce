using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Cairn
{
    /// <summary>A C string in UTF-8, which may be null. It converts to a string.</summary>
    public readonly struct Text
    {
        private readonly IntPtr address;

        /// <summary>Wraps the bytes at this address, which end in a zero, without copying them.</summary>
        public Text(IntPtr address) => this.address = address;

        /// <summary>A copy, or null.</summary>
        public static implicit operator string?(Text text) => Marshal.PtrToStringUTF8(text.address);

        /// <summary>A copy, or "".</summary>
        public override string ToString() => (string?)this ?? "";

        internal static byte[]? Encode(string? text)
        {
            if (text == null)
            {
                return null;
            }
            if (text.Contains('\0', StringComparison.Ordinal))
            {
                throw new ArgumentException("A string for Cairn cannot hold a null character.", nameof(text));
            }
            return Encoding.UTF8.GetBytes(text + '\0');
        }

        internal static string Decode(ReadOnlySpan<byte> bytes)
        {
            int end = bytes.IndexOf((byte)0);
            return Encoding.UTF8.GetString(end < 0 ? bytes : bytes.Slice(0, end));
        }
    }
}
