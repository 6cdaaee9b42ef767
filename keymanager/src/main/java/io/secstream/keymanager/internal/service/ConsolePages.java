package io.secstream.keymanager.internal.service;

import com.google.protobuf.MessageLite;
import io.secstream.protocol.internal.keys.client.KeyServiceException;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.wire.ConsoleReply;
import io.secstream.protocol.internal.wire.ConsoleRequest;

/**
 * The operators' console. It needs Kafka and the compiler, so whoever starts the server brings it.
 */
public interface ConsolePages {
  ConsolePages NONE =
      (request, desk) -> {
        throw KeyServiceException.Reason.NOT_FOUND.because("this key manager has no console");
      };

  /** The key manager's calls, made and audited in the name of the operator who asks. */
  interface Desk {
    String operator();

    <Q extends MessageLite, A extends MessageLite> A call(Route<Q, A> route, Q request);
  }

  /** Refuses with a {@link KeyServiceException}. */
  ConsoleReply answer(ConsoleRequest request, Desk desk);
}
