; A tree-sitter query. `snippets.language.Language` says what each capture means.
[(line_comment) (block_comment) (string_literal) (character_literal)] @prose
(import_declaration) @import
[(package_declaration) @dropped (program ";" @dropped)]
[(class_declaration) (interface_declaration) (enum_declaration) (record_declaration) (annotation_type_declaration)] @type
(method_declaration body: (_)) @method
[(annotation name: (_) @mark) (marker_annotation name: (_) @mark)]
([(expression_statement) (local_variable_declaration) (assert_statement) (throw_statement)] @statement (#match? @statement "(?s)[(=].*;$|^assert|^throw"))
(program [(method_declaration) (local_variable_declaration (modifiers ["public" "protected" "private" "static"]))] @member)
(field_declaration type: (_) @local (#eq? @local "var"))
[(method_invocation !object name: (_) @call) (method_invocation object: (this) name: (_) @call) (method_reference (identifier) @call .)]
(method_invocation object: (_) name: (_) @call.on_object)
[(identifier) (type_identifier)] @name
(object_creation_expression type: [(type_identifier) @made (generic_type (type_identifier) @made)])
(program (_ (modifiers ["public" "protected" "private" "static"] @outer_modifier)))
(block) @block
(block (local_variable_declaration (variable_declarator name: (_) @assigned value: (_))))
(block (expression_statement (assignment_expression left: (identifier) @assigned)))
(resource name: (_) @opened)
(block (expression_statement [(method_invocation) (object_creation_expression)] @last) . (line_comment)* . "}")
[(method_invocation object: (identifier) @receiver) (field_access object: (identifier) @receiver) (argument_list (identifier) @receiver)]
[
  (variable_declarator name: (_) @declared) (formal_parameter name: (_) @declared) (resource name: (_) @declared)
  (enhanced_for_statement name: (_) @declared) (lambda_expression parameters: (identifier) @declared) (inferred_parameters (_) @declared)
]
((method_invocation object: (_) name: (_) @starts) @future (#match? @starts "^(submit|runAsync|supplyAsync)$"))
(variable_declarator value: [(binary_expression) (unary_expression) (array_access) (field_access)
  (parenthesized_expression) (cast_expression) (identifier)] @value)
