" Gives .dog files their file type.
autocmd BufNewFile,BufRead *.dog setlocal filetype=dog
