package io.secstream.history.internal.keys;

import com.google.protobuf.MessageLite;
import io.secstream.protocol.internal.keys.client.Route;

/** Calls the key manager, as {@code KeyClient::call} does. */
public interface KeyCalls {
  <Q extends MessageLite, A extends MessageLite> A call(Route<Q, A> route, Q request);
}
