package io.secstream.gateway.internal;

/** The gateway's settings cannot work. The message says which, and holds no secret. */
public final class GatewayException extends RuntimeException {
  private static final long serialVersionUID = 1;

  GatewayException(String message, Throwable cause) {
    super(message, cause);
  }
}
