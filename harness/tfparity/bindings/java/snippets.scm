; A tree-sitter query. `snippets.language.Language` says what each capture means.
[(line_comment) (block_comment) (string_literal) (character_literal)] @prose
(import_declaration) @import
[(package_declaration) @dropped (program ";" @dropped)]
[(class_declaration) (interface_declaration) (enum_declaration) (record_declaration) (annotation_type_declaration)] @type
(method_declaration body: (_)) @method
[(annotation name: (_) @mark) (marker_annotation name: (_) @mark)]
([(expression_statement) (local_variable_declaration) (assert_statement) (throw_statement)] @statement (#match? @statement "[;)]$"))
(program [(method_declaration) (local_variable_declaration (modifiers ["public" "protected" "private" "static"]))] @member)
(field_declaration type: (_) @local (#eq? @local "var"))
[(method_invocation !object name: (_) @call) (method_invocation object: (this) name: (_) @call) (method_reference (identifier) @call .)]
(method_invocation object: (_) name: (_) @call.on_object)
[(identifier) (type_identifier)] @name
(object_creation_expression type: [(type_identifier) @made (generic_type (type_identifier) @made)])
(program (_ (modifiers ["public" "protected" "private" "static"] @outer_modifier)))
