// Checks the packaged binding, with no unsafe code. `layout` and `functions` print what is compared with C.
using System;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Cairn;

switch (args[0])
{
    case "layout":
        PrintLayout();
        break;
    case "functions":
        foreach (MethodInfo function in typeof(Native).GetMethods(BindingFlags.Public | BindingFlags.Static))
        {
            Marshal.Prelink(function); // throws if the library lacks it
            Console.WriteLine(function.Name);
        }
        break;
    default:
        Calls.RunAll(args[1]);
        break;
}

// Fixed arrays, and the read-only wrappers of one pointer, are no structs of C. They are measured as fields.
static void PrintLayout()
{
    const BindingFlags Fields = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance;
    foreach (Type type in typeof(Native).Assembly.GetExportedTypes().Where(type => type.IsValueType && !type.IsEnum))
    {
        if (type.IsDefined(typeof(IsReadOnlyAttribute)) || type.GetMethod("AsSpan") != null)
        {
            continue;
        }
        Console.WriteLine($"cairn{type.Name} {SizeOf(type)}");
        foreach (FieldInfo field in type.GetFields(Fields))
        {
            nint offset = Marshal.OffsetOf(type, field.Name);
            Console.WriteLine($"cairn{type.Name}.{field.Name} {offset} {SizeOf(field.FieldType)}");
        }
    }
}

// A type that is not blittable would be converted on its way to C, and have another size there than in memory.
static int SizeOf(Type type)
{
    if (type.IsPointer)
    {
        return IntPtr.Size;
    }
    type = type.IsEnum ? Enum.GetUnderlyingType(type) : type;
    int inMemory = (int)typeof(Unsafe).GetMethod("SizeOf")!.MakeGenericMethod(type).Invoke(null, null)!;
    return inMemory == Marshal.SizeOf(type)
        ? inMemory
        : throw new InvalidOperationException($"{type} is not blittable");
}
