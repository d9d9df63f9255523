// Builtins that most programs load, and that so are cheaper in the snapshot than on demand.
// Each one here slows every start a little: measure before adding another.
import '../api/events/events.public.ts';
import '../api/fs/fs.promises.public.ts';
import '../api/path/path.public.ts';
