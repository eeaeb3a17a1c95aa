function [words, windows] = window_words(windows)
%WINDOW_WORDS A user's windows as an array of lumik_window, and as checked doubles.
    windows = lumik.internal.numbers(windows, 'windows');
    if ~ismatrix(windows) || size(windows, 2) ~= 4
        error('lumik:argument', ...
              'windows must have a row [top left rows columns] for each template');
    elseif any(windows(:) ~= floor(windows(:)))
        error('lumik:argument', 'windows must hold whole numbers');
    end
    words = int64(windows.' - [1; 1; 0; 0]);
end
