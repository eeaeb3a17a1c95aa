function [image, steps] = fixed_point(step, image)
%FIXED_POINT Apply STEP until nothing changes. The count includes the step that changes nothing.
    steps = 1;
    next = step(image);
    while ~isequal(next, image)
        image = next;
        next = step(image);
        steps = steps + 1;
    end
end
