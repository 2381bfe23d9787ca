" Syntax highlighting for Dog.
if exists('b:current_syntax')
  finish
endif

syntax keyword dogKeyword archived as class const enum extern fn import in inject interface
syntax keyword dogKeyword let provide pub self spawn struct var yields
syntax keyword dogControl break catch continue else finally for gosub goto if interrupt_into
syntax keyword dogControl interrupt_ret match ret_far return throw try while yield
syntax keyword dogConstant false nil true
syntax keyword dogType any bool double int int128 string
syntax match dogType /\<\u\k*\l\k*\>/

" These are names wherever the grammar does not want a keyword.
syntax match dogKeyword /\.\@1<!\<interrupt\>/
syntax match dogKeyword /\<block\ze\s\+\k\+\s*{/
syntax match dogKeyword /\<\%(error\|props\)\ze\s\+\k\+\s*[{:;]/
syntax match dogKeyword /\<on\ze\s\+\%(in\>\)\@!\k\+\s*[[(]/
syntax match dogKeyword /\<table\ze\s\+\k\+\s*:/
syntax match dogKeyword /\<test\ze\s\+["`]/
syntax match dogControl /\%(\%(\k\|[])]\) \)\@5<=\%(by\ze \+\%(-\S\|\k\|(\)\|then\ze \+\k\+ *;\)/

syntax match dogFunction /\%(\<fn\s\+\)\@8<=\k\+/
syntax match dogNumber /\<\d[0-9_]*\%(\.\d[0-9_]*\)\=\%([eE][-+]\=\d[0-9_]*\)\=\>/
syntax match dogNumber /\<0\%(x[0-9a-fA-F_]\+\|b[01_]\+\|o[0-7_]\+\)\>/

syntax match dogEscape /\\\%([nrt0\\"'$]\|x\x\x\|u{\x\+}\)/ contained
syntax region dogString start=/"/ end=/"/ end=/$/ contains=dogEscape,dogInsertion
syntax region dogString start=/`/ end=/`/
syntax region dogCharacter start=/'/ end=/'/ end=/$/ contains=dogEscape
syntax region dogInsertion matchgroup=dogEscape start=/\${/ end=/}/ end=/$/ contained contains=@dogCode
syntax region dogBraces start=/{/ end=/}/ end=/$/ contained contains=@dogCode
syntax cluster dogCode contains=dogKeyword,dogControl,dogConstant,dogType,dogNumber,dogString,dogCharacter,dogBraces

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
highlight default link dogEscape SpecialChar
highlight default link dogString String
highlight default link dogCharacter Character
highlight default link dogComment Comment

let b:current_syntax = 'dog'
