using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Mono.Cecil;
using Mono.Cecil.Cil;

static class Rewriting
{
    // Writes a copy of the assembly into the current folder, once `change` has seen each of the binding's own methods.
    public static void Copy(string path, Action<MethodDefinition> change)
    {
        var resolver = new DefaultAssemblyResolver();
        resolver.AddSearchDirectory(Path.GetDirectoryName(path));
        var symbols = new DefaultSymbolReaderProvider(throwIfNoSymbol: false);
        var options = new ReaderParameters
        {
            AssemblyResolver = resolver, SymbolReaderProvider = symbols, ThrowIfSymbolsAreNotMatching = false,
        };
        using var module = ModuleDefinition.ReadModule(path, options);
        foreach (var method in module.Types.Where(IsOwn).SelectMany(Methods).Where(method => method.HasBody))
        {
            foreach (var jump in method.Body.Instructions)
                if (jump.OpCode.OperandType == OperandType.ShortInlineBrTarget)
                    jump.OpCode = (OpCode)typeof(OpCodes).GetField($"{jump.OpCode.Code}"[..^2]).GetValue(null);
            method.DebugInformation.Scope = null;
            change(method);
        }
        module.Write(Path.GetFileName(path), new WriterParameters { WriteSymbols = module.HasSymbols });
    }

    // Jumps, handlers and symbols point at the instruction, so it becomes the first of the new ones.
    public static void Before(MethodDefinition method, Instruction place, params Instruction[] added)
    {
        var moved = Instruction.Create(OpCodes.Nop);
        (moved.OpCode, moved.Operand) = (place.OpCode, place.Operand);
        (place.OpCode, place.Operand) = (added[0].OpCode, added[0].Operand);
        var index = method.Body.Instructions.IndexOf(place);
        foreach (var next in added.Skip(1).Append(moved))
            method.Body.Instructions.Insert(++index, next);
    }

    // Protocol buffers are generated, and have no logic of their own.
    static bool IsOwn(TypeDefinition type) =>
        type.Namespace.StartsWith("Tensorflow")
        && !type.Fields.Any(field => field.FieldType.Name is "MessageParser`1" or "FileDescriptor");

    static IEnumerable<MethodDefinition> Methods(TypeDefinition type) =>
        type.Methods.Concat(type.NestedTypes.SelectMany(Methods));
}
