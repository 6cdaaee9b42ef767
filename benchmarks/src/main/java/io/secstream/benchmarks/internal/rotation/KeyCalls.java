package io.secstream.benchmarks.internal.rotation;

import com.google.protobuf.MessageLite;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.wire.BundleReply;
import io.secstream.protocol.internal.wire.BundleRequest;

/** A way for an operator and devices to reach a key manager that has one app. Thread-safe. */
interface KeyCalls extends AutoCloseable {
  /** One enrolled device's side of its calls. */
  interface Device {
    BundleReply ask(BundleRequest request);
  }

  <Q extends MessageLite, A extends MessageLite> A asOperator(Route<Q, A> route, Q request);

  /** Spends a token on a certificate. */
  Device enrol(String name, String token);

  /** Lets the key manager do what is due. */
  void awaitUpkeep();

  @Override
  void close();
}
