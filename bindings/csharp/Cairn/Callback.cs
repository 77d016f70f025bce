using System;
using System.Runtime.InteropServices;

namespace Cairn
{
    /// <summary>
    /// A delegate that the library may call until this is disposed. The garbage collector cannot see the library's
    /// pointer to it, so this keeps it alive. The delegate must not throw.
    /// </summary>
    public sealed class Callback<T> : IDisposable where T : Delegate
    {
        private readonly IntPtr entry;
        private GCHandle handle;

        /// <summary>Makes the delegate callable from C.</summary>
        public Callback(T function)
        {
            entry = Marshal.GetFunctionPointerForDelegate(function);
            handle = GCHandle.Alloc(function);
        }

        /// <summary>The C function pointer, for a struct's field; zero for null.</summary>
        public static implicit operator IntPtr(Callback<T>? callback)
        {
            if (callback == null)
            {
                return IntPtr.Zero;
            }
            return callback.handle.IsAllocated ? callback.entry : throw new ObjectDisposedException(typeof(T).Name);
        }

        /// <summary>Lets go of the delegate, which the library must no longer have.</summary>
        public void Dispose()
        {
            if (handle.IsAllocated)
            {
                handle.Free();
            }
        }
    }
}
