using System.IO;
using System.Linq;
using Mono.Cecil;
using Mono.Cecil.Cil;

// Copies assemblies with a probe on each line, or without symbols on each method, and lists the probes:
// AddProbes TABLE ASSEMBLY...
const string Woven = "$_executor_";
using var table = new StreamWriter(args[0]);
var count = 0;
foreach (var path in args.Skip(1))
    Rewriting.Copy(path, Probe);

void Probe(MethodDefinition method)
{
    var siblings = method.DeclaringType.Methods;
    var automatic = IsAccessor(method) && method.CustomAttributes.Any(a => a.AttributeType.Name == "CompilerGeneratedAttribute");
    if (automatic || siblings.Any(body => IsWovenFrom(body, method)))
        return;
    var declared = method.DebugInformation.StateMachineKickOffMethod
        ?? siblings.FirstOrDefault(wrapper => IsWovenFrom(method, wrapper)) ?? method;
    var entry = declared.IsPublic && IsVisible(declared.DeclaringType) && !IsAccessor(declared) && !IsStub(method);
    var places = method.Module.HasSymbols
        ? method.DebugInformation.GetSequencePointMapping().Where(pair => !pair.Value.IsHidden)
            .Select(pair => (pair.Key, pair.Value.Document.Url, pair.Value.StartLine)).ToList()
        : new() { (method.Body.Instructions[0], "", 0) };
    var hit = method.Module.ImportReference(typeof(Probes).GetMethod(nameof(Probes.Hit)));
    foreach (var (place, file, line) in places)
    {
        table.WriteLine($"{file}\t{line}\t{method.DeclaringType.FullName.Replace('/', '.')}.{method.Name}\t{(entry ? 1 : 0)}");
        Rewriting.Before(method, place, Instruction.Create(OpCodes.Ldc_I4, count++), Instruction.Create(OpCodes.Call, hit));
    }
}

// The weaver moves the body of a method with an aspect into a private one.
static bool IsWovenFrom(MethodDefinition body, MethodDefinition wrapper) =>
    body.Name.StartsWith(Woven) && body.Name == Woven + wrapper.Name;

static bool IsVisible(TypeDefinition type) => type.IsPublic || (type.IsNestedPublic && IsVisible(type.DeclaringType));

// Of a plain property; an indexer counts as a method.
static bool IsAccessor(MethodDefinition method) => (method.IsGetter || method.IsSetter) && !method.Name.EndsWith("_Item");

static bool IsStub(MethodDefinition method) =>
    method.Body.Instructions.Count <= 3
    && method.Body.Instructions.Any(i => i.Operand is MethodReference { DeclaringType.Name: "NotImplementedException" });
