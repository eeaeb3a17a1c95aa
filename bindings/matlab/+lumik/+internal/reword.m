function message = reword(message, upright)
%REWORD Put a message of the C library in MATLAB's terms: its classes, sizes and subscripts.
%   UPRIGHT says that the library saw A(y, x, z) as (z, y, x), and not as (z, x, y).
    if ~isempty(regexp(message, '^(rule, |''|the name '')', 'once'))
        return  % it quotes the user's own text
    end
    message = regexprep(message, {'\<u(8|16|32)\>', '\<i(8|16|32)\>', '\<f32\>', '\<f64\>', ...
                                  '\<an single\>', '^out is '}, ...
                        {'uint$1', 'int$1', 'single', 'double', 'a single', 'dtype is '});
    message = replace_each(message, '\<(template|window|mask|frame) \d+', @count_from_one);
    message = replace_each(message, 'in (plane \d+, )?row \d+, column \d+', ...
                           @(text) ['at (', strjoin(regexp(text, '\d+', 'match'), ', '), ')']);
    list = '\(([-+.\de]|, |nan|inf)+\)';
    message = replace_each(message, ['(shape|''s,|frame,) ', list], @(text) as_size(text, upright));
    message = replace_each(message, ['(at|point|from|to) ', list], @(text) as_place(text, upright));
    message = replace_each(message, ['\d, ', list], @as_window);
end

function text = replace_each(text, pattern, change)
    [found, between] = regexp(text, pattern, 'match', 'split');
    parts = [between; cellfun(change, found, 'UniformOutput', false), {''}];
    text = [parts{:}];
end

function text = count_from_one(text)
    [word, number] = strtok(text);
    text = sprintf('%s %d', word, str2double(number) + 1);
end

function [before, values] = read_list(text)
    [before, list] = strtok(text, '(');
    values = str2double(strsplit(list(2:end - 1), ', '));
end

function values = as_subscripts(values, upright)
    values = fliplr(values);
    if upright && numel(values) > 1
        values(1:2) = values([2, 1]);
    end
end

function text = joined(values, separator)
    text = sprintf(['%.10g', separator], values);
    text = text(1:end - numel(separator));
end

function text = as_size(text, upright)
    [before, values] = read_list(text);
    text = [before, joined(as_subscripts(values, upright), 'x')];
end

function text = as_place(text, upright)
    [before, values] = read_list(text);
    text = [before, '(', joined(as_subscripts(values, upright) + 1, ', '), ')'];
end

function text = as_window(text)
    [before, values] = read_list(text);
    text = [before, '[', joined(values + [1, 1, 0, 0], ' '), ']'];
end
