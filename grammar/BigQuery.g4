// BigQuery's GoogleSQL, one statement at a time.
//
// Tokens come from src/syntax/lexer.cpp, which takes its keyword table from the list below.
// Rules are left-factored so that SLL prediction always suffices. Operator precedence, and the
// nesting of procedural blocks, are applied when the tree is lowered.
parser grammar BigQuery;

options {
  superClass = ParserBase;
  contextSuperClass = ParseNode;
}

@header {
#include "syntax/parser_base.h"
}

@members {
// It is 0 unless the tokens are a dotted name or a literal, followed by something that ends any expression.
static size_t lone_operand_length(const Lexeme* tokens) {
  size_t length = 1;
  switch (tokens[0].type) {
    case IDENTIFIER: case QUOTED_NAME:
      while (tokens[length].type == DOT && tokens[length + 1].type == IDENTIFIER) length += 2;
      break;
    case STRING: case INTEGER: case NUMBER: case NULL_: case TRUE_: case FALSE_: break;
    default: return 0;
  }
  switch (tokens[length].type) {
    case COMMA: case RPAREN: case RBRACKET: case AS: case FROM: case WHEN: case THEN: case ELSE: case END: return length;
    default: return 0;
  }
}
}

tokens {
  IDENTIFIER, QUOTED_NAME, HOLE, INTEGER, NUMBER, STRING, BYTES, PARAMETER, SYSTEM_VARIABLE,
  LITERAL_TYPE, // DATE, JSON and the like, directly before a string
  TEMPLATE_TAG, STRAY, INVALID,
  LPAREN, RPAREN, LBRACKET, RBRACKET, COMMA, SEMICOLON, COLON, DOT, DOT_STAR, PIPE, NAMED_ARROW, LAMBDA_ARROW,
  EQ, NE, LT, LE, GT, GE,
  STAR, SLASH, CONCAT, PLUS, MINUS, SHIFT_LEFT, SHIFT_RIGHT, AMPERSAND, CARET, BAR, TILDE,

  // Reserved words. A trailing underscore avoids a macro of the C or Windows headers.
  ALL, AND, ANY, ARRAY, AS, ASC, AT, BETWEEN, BY, CASE, CAST, COLLATE, CREATE, CROSS, CUBE, CURRENT, DEFAULT,
  DESC, DISTINCT, ELSE, END, EXCEPT, EXISTS, EXTRACT, FALSE_, FOLLOWING, FOR, FROM, FULL, GROUP, GROUPING,
  HASH, HAVING, IF, IGNORE_, IN_, INNER, INTERSECT, INTERVAL, INTO, IS, JOIN, LEFT, LIKE, LIMIT, MERGE,
  NATURAL, NOT, NULL_, NULLS, OF, ON, OR, ORDER, OUTER, OVER, PARTITION, PRECEDING, RANGE, RECURSIVE,
  RESPECT, RIGHT, ROLLUP, ROWS, SELECT, SET, SOME, STRUCT, TABLESAMPLE, THEN, TO, TRUE_, UNBOUNDED, UNION,
  UNNEST, USING, WHEN, WHERE, WINDOW, WITH,

  // Keywords only before `(`.
  SAFE_CAST, GRAPH_TABLE, MATCH_RECOGNIZE,

  // Keywords that also serve as names.
  QUALIFY, AGGREGATE, ALTER, ASSERT, BEGIN, BREAK, CALL, CLONE, CLUSTER, COMMIT, CONNECTION, CONSTRAINT,
  CONTINUE, COPY, CORRESPONDING, DATA, DECLARE, DELETE_, DO, DROP, ELSEIF, EXCEPTION, EXECUTE, EXPORT, EXTEND,
  EXTERNAL, FOREIGN, FORMAT, FUNCTION, GRANT, GRAPH, IMMEDIATE, INOUT, INSERT, ITERATE, KEY, LANGUAGE, LEAVE,
  LOAD, LOOP, MATCHED, MATERIALIZED, MODEL, NAME, OFFSET, OPTIONS, OUT_, PIVOT, PRIMARY, PROCEDURE, RAISE,
  REFERENCES, RENAME, REPEAT, REPLACE, REPLICA, RETURN, RETURNS, REVOKE, ROLLBACK, ROW, SETS, SNAPSHOT,
  SOURCE, STRICT_, TABLE, TARGET, TEMP, TEMPORARY, TRANSACTION, TRUNCATE, UNDROP, UNKNOWN, UNPIVOT, UNTIL,
  UPDATE, VALUE, VALUES, VIEW, WHILE
}

// A whole statement, or the part of a procedural statement that precedes its body.
step
  : (name COLON)? blockStart
  | branchStart
  | create
  | statement SEMICOLON
  ;

statement
  : query | merge | update | deleteRows | insert | truncate | declare | assignment | executeImmediate | call
  | transaction | blockEnd | jump | assertion | exportData | alter | drop
  | (GRANT | REVOKE | UNDROP | LOAD | GRAPH) skipped
  ;

// Procedural language

blockStart : BEGIN | LOOP | REPEAT | WHILE expr DO | FOR name IN_ LPAREN query RPAREN DO;

branchStart
  : (IF | ELSEIF | WHEN) expr THEN
  | CASE expr? WHEN expr THEN
  | ELSE
  | EXCEPTION WHEN name THEN
  ;

blockEnd : END closes=(IF | CASE | LOOP | WHILE | FOR)? name? | UNTIL expr END closes=REPEAT name?;

jump : (BREAK | LEAVE | CONTINUE | ITERATE) name? | RETURN | RAISE (USING name EQ expr)?;

transaction : (BEGIN | COMMIT | ROLLBACK) TRANSACTION?;

declare : DECLARE name (COMMA name)* (type (DEFAULT expr)? | DEFAULT expr);

assignment : SET (name | SYSTEM_VARIABLE (DOT name)* | PARAMETER | LPAREN name (COMMA name)* RPAREN) EQ expr;

executeImmediate : EXECUTE IMMEDIATE expr (INTO name (COMMA name)*)? (USING aliased (COMMA aliased)*)?;

call : CALL path LPAREN (argument (COMMA argument)*)? RPAREN;

assertion : ASSERT expr (AS STRING)?;

exportData : EXPORT (DATA connection? optionList? AS query | (MODEL | TABLE) skipped);

// DML

merge : MERGE INTO? path alias? USING fromItem ON expr mergeClause+;

mergeClause
  : WHEN negated=NOT? MATCHED (BY side=(TARGET | SOURCE))? (AND expr)? THEN
    (action=UPDATE SET setItem (COMMA setItem)* | action=DELETE_ | action=INSERT nameList? (ROW | VALUES row))
  ;

update : UPDATE path alias? SET setItem (COMMA setItem)* (FROM fromClause)? WHERE expr;

// Without a value the item must be a template hole.
setItem : operand (EQ (DEFAULT | expr))?;

deleteRows : DELETE_ FROM? path alias? WHERE expr;

insert : INSERT INTO? path nameList? (VALUES row (COMMA row)* | query);

row : LPAREN cell (COMMA cell)* RPAREN;

cell : DEFAULT | expr;

truncate : TRUNCATE TABLE path;

// DDL

create
  : CREATE (OR replace=REPLACE)? temporary=(TEMP | TEMPORARY)?
    (createProcedure | (createTable | createView | createFunction | otherObject) SEMICOLON)
  ;

createTable
  : variety=(SNAPSHOT | EXTERNAL)? TABLE ifNotExists? path
    (LPAREN (tableElement (COMMA tableElement)* COMMA?)? RPAREN)? ((LIKE | COPY | CLONE) original=path systemTime?)?
    (tableClause+ systemTime?)? (AS query)?  // BigQuery prints the time of a snapshot after its options.
  ;

// The body is absent only when the catalog reads the header alone.
createView
  : materialized=MATERIALIZED? VIEW ifNotExists? path (LPAREN viewColumn (COMMA viewColumn)* RPAREN)?
    tableClause* (AS (REPLICA OF path | query))?
  ;

viewColumn : name optionList?;

tableClause
  : DEFAULT COLLATE STRING
  | (PARTITION | CLUSTER) BY expr (COMMA expr)*
  | WITH PARTITION name (LPAREN skipped RPAREN)?
  | connection
  | optionList
  ;

tableElement
  : (CONSTRAINT ifNotExists? name)? (PRIMARY KEY nameList | FOREIGN KEY nameList references) enforcement? optionList?
  | column=name type columnAttribute*
  ;

columnAttribute
  : NOT NULL_
  | DEFAULT value
  | (PRIMARY KEY | (CONSTRAINT name)? references) enforcement?
  | IDENTIFIER (IDENTIFIER | BY DEFAULT) AS IDENTIFIER? (LPAREN skipped RPAREN)? IDENTIFIER? // generated columns
  | optionList
  ;

references : REFERENCES path nameList?;

enforcement : NOT IDENTIFIER;

createFunction : (AGGREGATE | TABLE)? FUNCTION ifNotExists? path parameterList functionClause* (AS keywordQuery)?;

functionClause
  : RETURNS type
  | LANGUAGE name
  | NOT? IDENTIFIER // DETERMINISTIC, REMOTE
  | connection
  | optionList
  | AS (STRING | parenthesized)
  ;

createProcedure
  : PROCEDURE ifNotExists? path parameterList (EXTERNAL name name | connection | optionList)*
    (body=BEGIN | (LANGUAGE name (AS STRING)?)? SEMICOLON)
  ;

parameterList : LPAREN (parameter (COMMA parameter)* COMMA?)? RPAREN;

parameter : (IN_ | OUT_ | INOUT)? name type (NOT AGGREGATE | DEFAULT expr)?;

// Objects that hold no rows are skipped by bracket matching.
otherObject : (EXTERNAL? IDENTIFIER | MODEL | ROW | CONNECTION | DATA) skipped;

alter : ALTER (TABLE ifExists? path alterAction (COMMA alterAction)* | (VIEW | MATERIALIZED) skipped | otherObject);

// A comma inside STRUCT<...> starts what looks like another action, which does no harm.
alterAction : SET optionList | (SET DEFAULT | name) skippedItem*;

drop : DROP (TABLE ifExists? path | (TABLE FUNCTION | ~(TABLE | SEMICOLON)) skipped);

ifNotExists : IF NOT EXISTS;

ifExists : IF EXISTS;

connection : WITH CONNECTION (DEFAULT | path);

optionList : OPTIONS LPAREN (option (COMMA option)* COMMA?)? RPAREN;

option : path EQ expr;

skipped : (COMMA | skippedItem)*;

skippedItem : ~(LPAREN | RPAREN | COMMA | SEMICOLON) | LPAREN skipped RPAREN;

// Queries

query : keywordQuery | LPAREN query RPAREN (AS name)? queryTail;

// A query that does not start with a parenthesis, so it cannot be taken for an expression.
keywordQuery : (withClause (select | FROM fromClause | LPAREN query RPAREN (AS name)?) | select | FROM fromClause) queryTail;

queryTail : setOperation* orderBy? limit? pipe*;

withClause : WITH recursive=RECURSIVE? cte (COMMA cte)* COMMA?;

cte : name AS LPAREN query RPAREN;

setOperation : setOperator (select | LPAREN query RPAREN);

setOperator
  : ((INNER | LEFT | FULL) OUTER? | OUTER)? op=(UNION | INTERSECT | EXCEPT) (ALL | DISTINCT)
    (byName=BY NAME (ON nameList)? | STRICT_? byName=CORRESPONDING (BY nameList)?)?
  ;

select
  : selectList (FROM fromClause)? (WHERE where=expr)? groupBy? (HAVING having=expr)?
    windowClause? (QUALIFY qualify=expr windowClause?)?
  ;

selectList
  : SELECT (WITH privacy=name optionList?)? (ALL | distinct=DISTINCT)? (AS packing=(STRUCT | VALUE))?
    selectItem (COMMA selectItem)* COMMA?
  ;

selectItem : star=STAR starModifiers | expr (star=DOT_STAR starModifiers | alias)?;

starModifiers : (EXCEPT nameList)? (REPLACE LPAREN aliased (COMMA aliased)* RPAREN)?;

groupBy : GROUP (AND ORDER)? BY (everything=ALL | groupItem (COMMA groupItem)* COMMA?);

groupItem
  : (ROLLUP | CUBE | GROUPING SETS) LPAREN groupItem (COMMA groupItem)* RPAREN
  | LPAREN RPAREN
  | expr alias? ordering
  ;

orderBy : ORDER BY expr ordering (COMMA expr ordering)* COMMA?;

ordering : (COLLATE (STRING | PARAMETER))? (ASC | DESC)? (NULLS name)?;

limit : LIMIT (ALL | expr) (OFFSET expr)?;

windowClause : WINDOW namedWindow (COMMA namedWindow)*;

namedWindow : name AS window;

window : name | LPAREN name? (PARTITION BY expr (COMMA expr)*)? orderBy? frame? RPAREN;

frame : (ROWS | RANGE) (BETWEEN frameBound AND frameBound | frameBound);

frameBound : CURRENT ROW | (UNBOUNDED | value) (PRECEDING | FOLLOWING);

pipe
  : PIPE
    ( selectList windowClause?
    | (EXTEND | WINDOW) selectItem (COMMA selectItem)* COMMA? windowClause?
    | SET setItem (COMMA setItem)* COMMA?
    | DROP name (COMMA name)* COMMA?
    | RENAME renaming (COMMA renaming)* COMMA?
    | AS name
    | WHERE expr
    | AGGREGATE (selectItem ordering (COMMA selectItem ordering)* COMMA?)? groupBy?
    | DISTINCT
    | join fromItem joinCondition?
    | CALL path arguments alias?
    | orderBy
    | limit
    | setOperator LPAREN query RPAREN (COMMA LPAREN query RPAREN)* COMMA?
    | withClause
    | tableSample
    | reshaping alias?
    | ASSERT expr (COMMA expr)*
    )
  ;

renaming : name AS? name;

// FROM

fromClause : fromItem ((COMMA | join) fromItem | joinCondition)*;

join : NATURAL? (side=(INNER | CROSS | LEFT | RIGHT | FULL) OUTER?)? HASH? JOIN;

joinCondition : ON expr | USING nameList;

fromItem
  : ( path (arguments | subscript (DOT name | subscript)*)?
    | UNNEST arguments
    | GRAPH_TABLE LPAREN skipped RPAREN
    | LPAREN (keywordQuery | fromClause queryTail) RPAREN
    )
    alias? (WITH counted=OFFSET offset=alias?)? systemTime? (reshaping alias? | tableSample)*
  ;

systemTime : FOR name name? AS OF expr;

reshaping
  : PIVOT LPAREN selectItem (COMMA selectItem)* FOR value IN_ LPAREN selectItem (COMMA selectItem)* RPAREN RPAREN
  | UNPIVOT (name NULLS)? LPAREN skipped RPAREN
  | MATCH_RECOGNIZE LPAREN skipped RPAREN
  ;

tableSample : TABLESAMPLE name LPAREN value (name | ROWS) RPAREN;

// Expressions

// Most expressions are one name or literal. Such a node gets no children, which saves a third of the parse.
expr
  @init { if (take_whole_rule(lone_operand_length(_input->at(_input->index())))) return _localctx; }
  : predicate ((AND | OR) predicate)*
  ;

predicate : NOT* value test*;

test
  : op=(EQ | NE | LT | LE | GT | GE) value
  | op=IS negated=NOT? (what=(NULL_ | TRUE_ | FALSE_ | UNKNOWN) | what=DISTINCT FROM value)
  | negated=NOT? (op=BETWEEN value AND value | op=IN_ candidates | op=LIKE ((ANY | SOME | ALL) candidates | value))
  ;

candidates : UNNEST arguments | parenthesized;

value : operand ((STAR | SLASH | CONCAT | PLUS | MINUS | SHIFT_LEFT | SHIFT_RIGHT | AMPERSAND | CARET | BAR) operand)*;

operand
  : (PLUS | MINUS | TILDE)*
    ( head=(IDENTIFIER | QUOTED_NAME | HOLE | INTEGER | NUMBER | PARAMETER | SYSTEM_VARIABLE | NULL_ | TRUE_ | FALSE_)
    | head=(STRING | BYTES) (STRING | BYTES)*
    | head=LITERAL_TYPE STRING+
    | head=(IF | LEFT | RIGHT | GROUPING | COLLATE) callSuffix
    | softKeyword
    | parenthesized
    | compound
    )
    (DOT name | subscript | callSuffix)*
  ;

// A subquery, a bracketed expression or a tuple. In `((SELECT 1) LIMIT 1)` the tail makes it a query.
parenthesized : LPAREN (keywordQuery | expr ((COMMA expr)+ | queryTail)) RPAREN;

compound
  : caseExpr
  | (CAST | SAFE_CAST) LPAREN expr AS type (FORMAT format=expr timeZone?)? RPAREN
  | EXTRACT LPAREN part=operand FROM expr timeZone? RPAREN
  | INTERVAL value name (TO name)?
  | EXISTS LPAREN query RPAREN
  | ARRAY (LPAREN query RPAREN | (LT type GT)? arrayLiteral)
  | arrayLiteral
  | STRUCT structFields? LPAREN (aliased (COMMA aliased)*)? RPAREN
  | RANGE (LT type GT STRING | arguments)
  | WITH LPAREN (name AS expr COMMA)+ expr RPAREN
  ;

caseExpr : CASE subject=expr? (WHEN expr THEN expr)+ (ELSE expr)? END;

timeZone : AT name name expr;

arrayLiteral : LBRACKET (expr (COMMA expr)* COMMA?)? RBRACKET;

subscript : LBRACKET expr RBRACKET;

callSuffix : arguments (OVER window)?;

arguments
  : LPAREN distinct=DISTINCT? (STAR (COMMA argument)* | argument (COMMA argument)*)? ((IGNORE_ | RESPECT) NULLS)?
    (WHERE expr)? groupBy? (HAVING (name expr | expr))? orderBy? limit? RPAREN
  ;

argument
  : (label=name NAMED_ARROW)?
    (table=TABLE path arguments? | (MODEL | CONNECTION) path | CONNECTION DEFAULT | expr (LAMBDA_ARROW lambda=expr | AS name)?)
  ;

aliased : expr (AS name)?;

// Types and names

type
  : ((ARRAY | RANGE) LT type columnAttribute* GT | (STRUCT | TABLE) structFields | ANY name | INTERVAL | name)
    (LPAREN skipped RPAREN)? (COLLATE STRING)?
  ;

structFields : LT (structField (COMMA structField)*)? GT;

structField : name? type columnAttribute*;

// A bare hole is no alias: it may stand for a whole clause.
alias : AS name | IDENTIFIER | QUOTED_NAME | aliasKeyword;

// Project names may hold dashes, and a wildcard table ends in a star.
path : name (MINUS ~(LPAREN | SEMICOLON) | DOT name)* (STAR | DOT_STAR)?;

nameList : LPAREN name (COMMA name)* RPAREN;

name : IDENTIFIER | QUOTED_NAME | HOLE | softKeyword;

softKeyword : QUALIFY | aliasKeyword;

aliasKeyword
  : AGGREGATE | ALTER | ASSERT | BEGIN | BREAK | CALL | CLONE | CLUSTER | COMMIT | CONNECTION | CONSTRAINT
  | CONTINUE | COPY | CORRESPONDING | DATA | DECLARE | DELETE_ | DO | DROP | ELSEIF | EXCEPTION | EXECUTE | EXPORT
  | EXTEND | EXTERNAL | FOREIGN | FORMAT | FUNCTION | GRANT | GRAPH | IMMEDIATE | INOUT | INSERT | ITERATE | KEY
  | LANGUAGE | LEAVE | LOAD | LOOP | MATCHED | MATERIALIZED | MODEL | NAME | OFFSET | OPTIONS | OUT_ | PIVOT
  | PRIMARY | PROCEDURE | RAISE | REFERENCES | RENAME | REPEAT | REPLACE | REPLICA | RETURN | RETURNS | REVOKE
  | ROLLBACK | ROW | SETS | SNAPSHOT | SOURCE | STRICT_ | TABLE | TARGET | TEMP | TEMPORARY | TRANSACTION
  | TRUNCATE | UNDROP | UNKNOWN | UNPIVOT | UNTIL | UPDATE | VALUE | VALUES | VIEW | WHILE
  ;
