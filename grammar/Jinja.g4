// Jinja, with the tags that dbt adds.
//
// Tokens come from src/frontends/jinja/lexer.cpp. A tag's opener and its keyword are one token, and white-space
// control is applied to the text before it gets here.
parser grammar Jinja;

options {
  superClass = ParserBase;
  contextSuperClass = ParseNode;
}

@header {
#include "syntax/parser_base.h"
}

tokens {
  TEXT, OUTPUT_OPEN, OUTPUT_CLOSE, CLOSE, END,
  NAME, STRING, INTEGER, FLOAT,
  AND, OR, NOT, IF, ELSE, IN_, IS,
  LPAREN, RPAREN, LBRACKET, RBRACKET, LBRACE, RBRACE, COMMA, COLON, DOT, BAR, ASSIGN,
  COMPARISON, PLUS, MINUS, TILDE, STAR, DIVISION, POWER,

  TAG_IF, TAG_ELIF, TAG_ELSE, TAG_ENDIF, TAG_FOR, TAG_ENDFOR, TAG_SET, TAG_ENDSET, TAG_DO, TAG_MACRO, TAG_ENDMACRO,
  TAG_CALL, TAG_ENDCALL, TAG_FILTER, TAG_ENDFILTER, TAG_WITH, TAG_ENDWITH, TAG_JUMP, TAG_IMPORT, TAG_INCLUDE,
  TAG_BLOCK, TAG_ENDBLOCK // snapshot, materialization, test, docs and block
}

document : body END;

body : (text | output | choice | loop | assignment | effect | macro | call | filterBlock | with | block | simpleTag)*;

text : TEXT;

output : OUTPUT_OPEN tuple OUTPUT_CLOSE;

choice : TAG_IF tuple suite (TAG_ELIF tuple suite)* (TAG_ELSE suite)? TAG_ENDIF CLOSE;

suite : COLON? CLOSE body;

loop
  : TAG_FOR target IN_ disjunction (COMMA disjunction)* (IF expr)? NAME? suite (TAG_ELSE suite)? TAG_ENDFOR CLOSE
  ;

assignment : TAG_SET target (ASSIGN tuple CLOSE | filter* suite TAG_ENDSET CLOSE);

target : targetItem (COMMA targetItem)* COMMA?;

targetItem : NAME attribute? | LPAREN target RPAREN;

effect : TAG_DO tuple CLOSE;

macro : TAG_MACRO word parameters suite TAG_ENDMACRO CLOSE;

parameters : LPAREN (parameter (COMMA parameter)* COMMA?)? RPAREN;

parameter : NAME (ASSIGN expr)?;

call : TAG_CALL parameters? word step* suite TAG_ENDCALL CLOSE;

filterBlock : TAG_FILTER filterCall filter* suite TAG_ENDFILTER CLOSE;

with : TAG_WITH (parameter (COMMA parameter)*)? suite TAG_ENDWITH CLOSE;

block : TAG_BLOCK ~(CLOSE | END)* CLOSE body TAG_ENDBLOCK NAME? CLOSE;

simpleTag : (TAG_JUMP | TAG_IMPORT | TAG_INCLUDE) ~(CLOSE | END)* CLOSE;

// Expressions, from the loosest binding to the tightest

tuple : expr (COMMA expr)* trailing=COMMA?;

expr : disjunction (IF disjunction (ELSE expr)?)?;

disjunction : conjunction (OR conjunction)*;

conjunction : negation (AND negation)*;

negation : NOT* comparison;

comparison : sum ((COMPARISON | NOT? IN_) sum)*;

sum : concatenation ((PLUS | MINUS) concatenation)*;

concatenation : product (TILDE product)*;

product : power ((STAR | DIVISION) power)*;

power : unary (POWER unary)*;

unary : (PLUS | MINUS)* primary step* (filter | test)*;

primary
  : word
  | INTEGER
  | FLOAT
  | STRING+
  | LPAREN tuple? RPAREN
  | LBRACKET (expr (COMMA expr)* COMMA?)? RBRACKET
  | LBRACE (expr COLON expr (COMMA expr COLON expr)* COMMA?)? RBRACE
  ;

step : attribute | subscript | arguments;

attribute : DOT (NAME | INTEGER);

subscript : LBRACKET (expr (COLON expr? (COLON expr?)?)? | COLON expr? (COLON expr?)?) RBRACKET;

arguments : LPAREN (argument (COMMA argument)* COMMA?)? RPAREN;

argument : (label=NAME ASSIGN | label=(STAR | POWER))? expr;

filter : BAR filterCall;

filterCall : NAME arguments?;

test : IS negated=NOT? what=(NAME | IN_) (arguments | primary step*)?;

word : NAME;
