// Whether this process is a cluster worker, for servers to ask without loading `cluster`.

export const role = { isWorker: false };
