function ending = convergence(record, is_returned)
%CONVERGENCE A struct of the words of a lumik_convergence. Warns if a failure would go unseen.
    ending = struct('iterations', double(record(2)), 'residual', typecast(record(3), 'double'), ...
                    'converged', record(4) ~= 0);
    if ~ending.converged && ~is_returned
        warning('lumik:convergence', 'not converged after %d iterations', ending.iterations);
    end
end
