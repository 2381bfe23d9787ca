autocmd BufNewFile,BufRead *.dog setlocal filetype=dog
