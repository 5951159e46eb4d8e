; A tree-sitter query. `snippets.language.Language` says what each capture means.
[(comment) (string_literal) (verbatim_string_literal) (raw_string_literal) (string_content) (character_literal)] @prose
(using_directive) @import
[(file_scoped_namespace_declaration) (preproc_region) (preproc_endregion) (global_statement (empty_statement))] @dropped
(namespace_declaration "namespace" @dropped name: (_) @dropped body: (_ "{" @dropped "}" @dropped))
[(class_declaration) (struct_declaration) (interface_declaration) (enum_declaration) (record_declaration)] @type
(method_declaration body: (_)) @method
(attribute name: (_) @mark)
([(expression_statement) (local_declaration_statement) (throw_statement)] @statement (#match? @statement "(?s)[(=].*;$|^assert|^throw"))
((global_statement (_ (modifier) @modifier)) @member (#match? @modifier "public|private|protected|internal|static|readonly"))
(field_declaration (variable_declaration type: (implicit_type) @local))
(invocation_expression function: [(identifier) @call (generic_name (identifier) @call) (member_access_expression "this" name: (_) @call)])
(invocation_expression function: (member_access_expression name: (_) @call.on_object))
(identifier) @name
(block) @block
(block (local_declaration_statement (variable_declaration (variable_declarator name: (_) @assigned "="))))
(block (local_declaration_statement (variable_declaration (variable_declarator (tuple_pattern name: (_) @assigned))))
  (#not-eq? @assigned "_"))
(block (expression_statement (assignment_expression left: (identifier) @assigned)) (#not-eq? @assigned "_"))
(using_statement (variable_declaration (variable_declarator name: (_) @opened)))
(block (expression_statement [(invocation_expression) (object_creation_expression)] @last) . (comment)* . "}")
((attribute_argument name: (_) @mark) (#eq? @mark "Skip"))
(variable_declarator "=" [(binary_expression) (prefix_unary_expression) (element_access_expression)
  (member_access_expression) (parenthesized_expression) (cast_expression) (identifier)] @value)
