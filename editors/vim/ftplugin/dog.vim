" Comments and indentation for Dog.
if exists('b:did_ftplugin')
  finish
endif
let b:did_ftplugin = 1

setlocal comments=s1:/*,mb:*,ex:*/,:// commentstring=//\ %s
setlocal expandtab shiftwidth=4 softtabstop=4 autoindent smartindent suffixesadd=.dog

let b:undo_ftplugin = 'setlocal comments< commentstring< expandtab< shiftwidth< softtabstop<'
let b:undo_ftplugin .= ' autoindent< smartindent< suffixesadd<'
