using System;
using System.IO;
using System.IO.MemoryMappedFiles;

// What each line of a traced build calls.
public static unsafe class Probes
{
    static readonly MemoryMappedViewAccessor View = Map(Environment.GetEnvironmentVariable("TFPARITY_PROBES"));
    static readonly int* Counts = (int*)View.SafeMemoryMappedViewHandle.DangerousGetHandle();
    static int clock;

    public static void Hit(int probe) => Counts[probe] = ++clock;

    static MemoryMappedViewAccessor Map(string path)
    {
        var file = File.Open(path, FileMode.Open, FileAccess.ReadWrite, FileShare.ReadWrite);
        return MemoryMappedFile
            .CreateFromFile(file, null, 0, MemoryMappedFileAccess.ReadWrite, HandleInheritability.None, false)
            .CreateViewAccessor();
    }
}
