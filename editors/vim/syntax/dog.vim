" Syntax highlighting for Dog.
if exists('b:current_syntax')
  finish
endif

" Vim starts a word wherever the alphabet changes, so a name is taken whole before any rule below
" can match inside it. Of two rules that match at one place, the later wins.
syntax match dogWord /\k\+/ transparent contains=NONE

syntax keyword dogKeyword archived as class const enum extern fn import in inject interface
syntax keyword dogKeyword let provide pub self spawn struct var yields
syntax keyword dogControl break catch continue else finally for gosub goto if interrupt_into
syntax keyword dogControl interrupt_ret match ret_far return throw try while yield
syntax keyword dogConstant false nil true
syntax keyword dogType any bool double int int128 string
syntax match dogType /\<\u\k*\l\k*\>/

" These are names wherever the grammar does not want a keyword.
syntax match dogKeyword /\.\@1<!\<interrupt\>/
syntax match dogKeyword /\<block\ze\s\+\%(else\>\)\@!\k\+\s*{/
syntax match dogKeyword /\<\%(error\|props\)\ze\s\+\%(else\>\)\@!\k\+\s*[{:;]/
syntax match dogKeyword /\<on\ze\s\+\%(in\>\)\@!\k\+\s*[[(]/
syntax match dogKeyword /\<table\ze\s\+\k\+\s*:/
syntax match dogKeyword /\<test\ze\s*["`]/
syntax match dogControl /\%(\%(\k\|[])]\) \)\@5<=\%(by\ze \+\%(-\S\|\k\|(\)\|then\ze \+\k\+ *;\)/

syntax match dogFunction /\%(\<fn\s\+\)\@8<=\k\+/

" Letters that touch a number spoil it, except for the keywords that may follow one.
syntax match dogBadNumber /\d\k*/
syntax match dogNumber /\v%(0|[1-9]%(_?\d)*)%(\.\d%(_?\d)*)?%([eE][-+]?\d%(_?\d)*)?\ze%(as|by|else)?\k@!/
syntax match dogNumber /\v0%(x\x%(_?\x)*|b[01]%(_?[01])*|o\o%(_?\o)*)\ze%(as|by|else)?\k@!/

syntax match dogBadEscape /\\./ contained
syntax match dogEscape /\\\%([nrt0\\"'$]\|x\x\x\|u{\x\+}\)/ contained
syntax region dogString start=/"/ end=/"/ end=/$/ contains=dogBadEscape,dogEscape,dogInsertion
syntax region dogString start=/`/ end=/`/
syntax region dogCharacter start=/'/ end=/'/ end=/$/ contains=dogBadEscape,dogEscape
syntax region dogInsertion matchgroup=dogEscape start=/\${/ end=/}/ end=/$/ contained contains=@dogCode
syntax region dogBraces start=/{/ end=/}/ end=/$/ contained contains=@dogCode
syntax cluster dogCode contains=dogKeyword,dogControl,dogConstant,dogType,dogWord,dogBadNumber,dogNumber
syntax cluster dogCode add=dogString,dogCharacter,dogComment,dogBraces

syntax match dogComment /\%^#!.*/
syntax match dogComment "//.*" contains=@Spell
syntax region dogComment start="/\*" end="\*/" contains=@Spell

" A raw string can be any length, and its two ends look alike.
syntax sync fromstart

highlight default link dogKeyword Keyword
highlight default link dogControl Statement
highlight default link dogConstant Constant
highlight default link dogType Type
highlight default link dogFunction Function
highlight default link dogNumber Number
highlight default link dogBadNumber Error
highlight default link dogBadEscape Error
highlight default link dogEscape SpecialChar
highlight default link dogString String
highlight default link dogCharacter Character
highlight default link dogComment Comment

let b:current_syntax = 'dog'
