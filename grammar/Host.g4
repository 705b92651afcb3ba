// The part of Python and of Terraform's HCL that strings are built with: names, literals, brackets, members and calls.
//
// Tokens come from src/frontends/hosts/lexer.cpp. Each keyword, operator and separator is a MARK, and so is the gap
// between two operands, as in a block's labels. So all code with balanced brackets parses.
parser grammar Host;

options {
  superClass = ParserBase;
  contextSuperClass = ParseNode;
}

@header {
#include "syntax/parser_base.h"
}

tokens { NAME, NUMBER, STRING, MARK, DOT, OPEN, CLOSE, END }

document : chain? (mark chain?)* END;

chain : (word | string+ | group) (DOT word | group)*;

group : OPEN chain? (mark chain?)* CLOSE;

word : NAME | NUMBER;

string : STRING;

mark : MARK;
