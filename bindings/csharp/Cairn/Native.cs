using System;

namespace Cairn
{
    /// <summary>Every function exactly as C declares it, with a byte for each bool that is passed by value.</summary>
    public static partial class Native
    {
        // This runs before the first call. A minor release may make a struct larger, so a library of another one would
        // write past the ends of ours.
        static Native()
        {
            uint found = cairn_version();
            if (found / 100 != Constants.Version / 100)
            {
                throw new NotSupportedException(
                    $"The native Cairn library is version {found / 10000}.{found / 100 % 100}.{found % 100}, " +
                    $"but this binding needs {Constants.VersionMajor}.{Constants.VersionMinor}.");
            }
        }
    }
}
