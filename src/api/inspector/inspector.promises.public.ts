import inspector from './inspector.public.ts';
import { Session as CallbackSession } from './session.ts';

class Session extends CallbackSession {
  override post(method: string, params?: object): Promise<unknown> {
    return new Promise((resolve, reject) => {
      super.post(method, params, (error, result) => (error ? reject(error) : resolve(result)));
    });
  }
}

export default { ...inspector, Session };
