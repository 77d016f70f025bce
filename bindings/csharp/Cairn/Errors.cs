using System;

namespace Cairn
{
    /// <summary>A call that failed, as <see cref="Errors.Check(Status, World)"/> throws it.</summary>
    public sealed class CairnException : Exception
    {
        /// <summary>The message is the status's C name, and then the cause if there is one.</summary>
        public CairnException(Status status, string? cause)
            : base(string.IsNullOrEmpty(cause) ? Api.StatusName(status) : $"{Api.StatusName(status)}: {cause}")
        {
            Status = status;
        }

        /// <summary>What the call returned.</summary>
        public Status Status { get; }
    }

    /// <summary>Turns a status into an exception, for code that would rather not test each one.</summary>
    public static class Errors
    {
        /// <summary>Throws unless the call succeeded, with the world's message if a world is given.</summary>
        public static void Check(this Status status, World world = default)
        {
            if (status != Status.Ok)
            {
                throw new CairnException(status, world.Pointer == IntPtr.Zero ? null : world.Error());
            }
        }

        /// <summary>The same for a call on glTF, which has its own message.</summary>
        public static void Check(this Status status, in GltfError error)
        {
            if (status != Status.Ok)
            {
                throw new CairnException(status, error.message.ToString());
            }
        }
    }
}
