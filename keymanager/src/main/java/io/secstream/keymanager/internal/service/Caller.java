package io.secstream.keymanager.internal.service;

import io.secstream.protocol.internal.wire.Role;
import java.util.Locale;

/**
 * Who has made a call.
 *
 * @param app empty unless it is a device
 * @param credential the id of its stored credential, in hexadecimal
 * @param shouldRenew whether its certificate is past half its life, or from before a replacement
 */
public record Caller(Role role, String app, String name, String credential, boolean shouldRenew) {
  /** One who has shown no certificate. */
  public static final Caller STRANGER = new Caller(Role.ROLE_UNSPECIFIED, "", "", "", false);

  /** How the audit log names what the key manager does by itself. */
  static final String SERVER = "server";

  /** How it names one who has the master key, and works on the store's file. */
  static final String OWNER = "owner";

  /** How the audit log names the caller. */
  String actor() {
    return actorOf(role, name);
  }

  static String actorOf(Role role, String name) {
    return label(role) + " '" + name + "'";
  }

  static String label(Role role) {
    return role.name().toLowerCase(Locale.ROOT);
  }
}
