% lumik: fast image kernels for scientific cameras and microscopes.
%
% Images are A(y, x, z, ...). Positions count from 1, and every list of coordinates or sizes is in
% the order of the subscripts. Options are name-value pairs in any case; [] stands for the default.
%
% Filters
%   correlate, convolve, gaussian, mean, median, percentile, chain
% Morphology
%   erode, dilate, opening, closing, white_tophat, black_tophat, morphological_gradient
%   disk, ball, ellipsoid
% Points
%   render
% Phase-stepped frames
%   demodulate, Demodulator
% Templates
%   Matcher
% Solvers
%   iterate, eikonal, quickest_path, reconstruct, fill_holes, h_maxima, h_minima
% The library
%   devices, last_device, set_gpu_memory, version
