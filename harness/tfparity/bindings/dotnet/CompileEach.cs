using System.IO;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

// Compiles each file on its own, in one start of the compiler: CompileEach REFERENCE_LIST FILE...
var references = File.ReadAllLines(args[0]).Select(path => MetadataReference.CreateFromFile(path)).ToList();
var options = new CSharpCompilationOptions(OutputKind.ConsoleApplication, allowUnsafe: true);
foreach (var file in args.Skip(1))
{
    var folder = Path.GetDirectoryName(file);
    var tree = CSharpSyntaxTree.ParseText(File.ReadAllText(file), path: Path.GetFileName(file));
    using var assembly = File.Create(Path.Combine(folder, "Program.dll"));
    var result = CSharpCompilation.Create("Program", new[] { tree }, references, options).Emit(assembly);
    var errors = result.Diagnostics.Where(diagnostic => diagnostic.Severity == DiagnosticSeverity.Error);
    File.WriteAllLines(Path.Combine(folder, "errors"), errors.Select(error => error.ToString()));
    if (result.Success)
        File.WriteAllText(Path.Combine(folder, "compiled"), "");
}
