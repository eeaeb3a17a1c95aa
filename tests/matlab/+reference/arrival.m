function times = arrival(speed, start, spacing)
%ARRIVAL First-order upwind times, by Jacobi steps. SPACING is [y x] or [y x z].
    times = reference.fixed_point(@(times) step(times, speed, spacing), start);
end

% The least solution over every set of axes whose neighbours are all earlier than it.
function next = step(times, speed, spacing)
    count = numel(spacing);
    earlier = cell(1, count);
    for axis = 1:count
        offset = double(1:count == axis);
        earlier{axis} = min(reference.shifted(times, offset, 'constant', Inf), ...
                            reference.shifted(times, -offset, 'constant', Inf));
    end
    next = times;
    for subset = 1:2^count - 1
        [a, b, c, latest] = deal(0, 0, -1 ./ speed.^2, 0);
        for axis = find(bitget(subset, 1:count))
            a = a + 1 / spacing(axis)^2;
            b = b + earlier{axis} / spacing(axis)^2;
            c = c + earlier{axis}.^2 / spacing(axis)^2;
            latest = max(latest, earlier{axis});
        end
        square = b.^2 - a * c;
        solution = (b + sqrt(max(square, 0))) / a;
        better = square >= 0 & solution >= latest & solution < next - 1e-12;
        next(better) = solution(better);
    end
end
