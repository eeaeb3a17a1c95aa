function out = morphological_gradient(varargin)
%MORPHOLOGICAL_GRADIENT Subtract the erosion from the dilation.
%   OUT = lumik.morphological_gradient(IMAGE, FOOTPRINT, NAME, VALUE, ...) gives the local range,
%   which marks edges.
%
%   The dimensions and options are those of lumik.erode.
%
%   Example:
%     edges = lumik.morphological_gradient(rand(64, 80), true(3));
%
%   See also lumik.erode, lumik.dilate.
    out = lumik.internal.apply('morphological_gradient', varargin);
end
