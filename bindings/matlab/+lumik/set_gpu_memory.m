function set_gpu_memory(bytes)
%SET_GPU_MEMORY Limit the scratch memory that lumik holds on the GPU.
%   lumik.set_gpu_memory(BYTES) holds until lumik is cleared from memory. [] lifts the limit.
%   Filters and chains work in tiles that fit, with the same result. Other operations raise
%   lumik:memory if they need more.
%
%   Example:
%     lumik.set_gpu_memory(2^30);
%     lumik.set_gpu_memory([]);
%
%   See also lumik.devices, lumik.chain.
    lumik.internal.need(nargin, 'bytes');
    if isempty(bytes)
        bytes = 0;
    end
    lumik.internal.gateway('limit_gpu_memory', bytes);
end
