function list = devices()
%DEVICES List the processors that lumik can use.
%   LIST = lumik.devices() is a struct array: the CPU, then each GPU. Fields that do not apply are
%   empty.
%     kind     'cpu' or 'cuda'.
%     isa, threads  The CPU's instruction set in use, and its default number of threads.
%     index, name, memory, multiprocessors, compute_capability  Of a GPU. The index counts from 1,
%              the memory is in bytes, and the capability is 90 for 9.0.
%
%   The device 'cuda' is the first GPU. Where there is none, asking for it raises the reason.
%
%   Example:
%     list = lumik.devices();
%     has_gpu = any(strcmp({list.kind}, 'cuda'));
%
%   See also lumik.last_device, lumik.set_gpu_memory.
    list = lumik.internal.gateway('devices');
end
