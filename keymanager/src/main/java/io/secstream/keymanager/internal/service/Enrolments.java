package io.secstream.keymanager.internal.service;

import com.google.protobuf.ByteString;
import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.keymanager.internal.store.Kind;
import io.secstream.protocol.internal.keys.client.KeyServiceException.Reason;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.wire.AppClock;
import io.secstream.protocol.internal.wire.Certificates;
import io.secstream.protocol.internal.wire.EnrolRequest;
import io.secstream.protocol.internal.wire.Enrollee;
import io.secstream.protocol.internal.wire.Role;
import io.secstream.protocol.internal.wire.StoredApplication;
import io.secstream.protocol.internal.wire.StoredCredential;
import io.secstream.protocol.internal.wire.StoredDevice;
import io.secstream.protocol.internal.wire.StoredErrand;
import io.secstream.protocol.internal.wire.TokenReply;
import io.secstream.protocol.internal.wire.TokenRequest;
import java.net.URI;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Adds devices, operators and trusted hosts, by giving each a token. */
final class Enrolments {
  private static final int LONGEST_NAME = 1024;
  private static final Duration LONGEST_TOKEN = Duration.ofDays(366);

  private final KeyStore store;
  private final Registry registry;
  private final Holders holders;
  private final Credentials credentials;
  private final Errands errands;
  private final URI server;

  Enrolments(Parts parts, URI server) {
    this.store = parts.store();
    this.registry = parts.registry();
    this.holders = parts.holders();
    this.credentials = parts.credentials();
    this.errands = parts.errands();
    this.server = server;
  }

  TokenReply tokens(Caller caller, TokenRequest request) {
    if (request.getLifetimeMillis() < 1 || request.getLifetimeMillis() > LONGEST_TOKEN.toMillis()) {
      throw Reason.INVALID.because("a token lasts more than no time, and at most 366 days");
    }
    if (request.getSealed() && request.getRole() != Role.DEVICE) {
      throw Reason.INVALID.because("only a device gets sealed bundles; leave out --sealed");
    }
    Set<String> names = new HashSet<>();
    for (Enrollee enrollee : request.getEnrolleesList()) {
      if (enrollee.getName().length() > LONGEST_NAME) {
        throw Reason.INVALID.because("a name has at most " + LONGEST_NAME + " characters");
      }
      if (!names.add(enrollee.getName())) {
        throw Reason.INVALID.because("'" + enrollee.getName() + "' is listed twice; list it once");
      }
    }
    return switch (request.getRole()) {
      case DEVICE -> store.call(() -> forDevices(caller, request));
      case TRUSTED, OPERATOR -> store.call(() -> forStaff(caller, request));
      case ROLE_UNSPECIFIED, UNRECOGNIZED -> throw Reason.INVALID.because("the role is unknown");
    };
  }

  Certificates enrol(EnrolRequest request) {
    return credentials.enrol(
        request,
        credential -> {
          if (credential.getRole() == Role.DEVICE) {
            startClock(registry.app(credential.getApp()));
          }
        });
  }

  /** The first ask under a provision is its device's enrolment. Call it within the store's lock. */
  void noteAsk(StoredCredential credential) {
    if (credential.getGeneration() == 0 && !credential.getRevoked()) {
      store.put(credential.toBuilder().setGeneration(1));
      store.audit(
          Credentials.actorOf(credential), "enrol", credential.getApp(), credential.getName());
      startClock(registry.app(credential.getApp()));
    }
  }

  private void startClock(App app) {
    StoredApplication stored = registry.stored(app);
    if (!stored.getLive() && stored.getDefinition().getClock() == AppClock.AUTO) {
      store.put(stored.toBuilder().setLive(true));
      errands.add(app, StoredErrand.newBuilder().setStartClock(true));
      store.audit(Caller.SERVER, "start-clock", app.name(), "");
    }
  }

  private TokenReply forDevices(Caller caller, TokenRequest request) {
    App app = registry.app(request.getApp());
    List<StoredDevice.Builder> devices =
        request.getEnrolleesList().stream()
            .map(enrollee -> admissible(app, enrollee, request.getReplace()))
            .toList();
    TokenReply.Builder reply = TokenReply.newBuilder();
    for (StoredDevice.Builder device : devices) {
      if (registry.addGroup(app, device.getGroup(), caller.actor())) {
        reply.addNewGroups(device.getGroup());
      }
      if (device.hasRevokedMillis()) {
        device.clearRevokedMillis().setPredecessors(device.getPredecessors() + 1);
        errands.add(app, StoredErrand.newBuilder().setReadmit(device.getName()));
      } else {
        store.find(Kind.CREDENTIAL, Kind.hex(device.getCredential())).ifPresent(store::remove);
      }
      StoredCredential.Builder credential =
          Credentials.newCredential(Role.DEVICE, app.name(), device.getName());
      if (request.getSealed()) {
        ByteString pseudonym = app.keys().pseudonym(device.getName());
        Provision provision = Provision.random();
        store.put(
            credential
                .setId(provision.credential())
                .setProvisionSecret(ByteString.copyFrom(provision.secret().reveal())));
        reply.addTokens(provision.toHex(pseudonym)).addMqttUsers(Kind.hex(pseudonym));
      } else {
        reply.addTokens(credentials.token(credential, server, request.getLifetimeMillis()));
      }
      holders.put(device.setCredential(credential.getId()));
      store.audit(
          caller.actor(),
          request.getSealed() ? "provision" : "token",
          app.name(),
          device.getName());
    }
    return reply.build();
  }

  private StoredDevice.Builder admissible(App app, Enrollee enrollee, boolean replace) {
    String name = enrollee.getName();
    StoredDevice.Builder device =
        store
            .find(Kind.DEVICE, app.name(), name)
            .map(StoredDevice::toBuilder)
            .orElseGet(
                () ->
                    StoredDevice.newBuilder()
                        .setApp(app.name())
                        .setName(name)
                        .setGroup(Registry.DEFAULT_GROUP));
    if (device.hasRevokedMillis() && !replace) {
      throw Reason.CONFLICT.because(
          "device '" + name + "' is revoked; add --replace to give its name to another");
    }
    if (!device.hasRevokedMillis()
        && store
            .find(Kind.CREDENTIAL, Kind.hex(device.getCredential()))
            .filter(held -> held.getGeneration() > 0)
            .isPresent()) {
      throw Reason.CONFLICT.because(
          "device '"
              + name
              + "' is enrolled already; if it has lost its certificate or provision, revoke it, and enrol it with --replace");
    }
    if (!enrollee.getGroup().isEmpty()) {
      Registry.requireGroupName(enrollee.getGroup());
      device.setGroup(enrollee.getGroup());
    }
    return device.clearStreams().addAllStreams(streamsOf(app.plan(), enrollee));
  }

  /** A stream without a device field has one sender, whose pseudonym fixes its partition. */
  static List<String> streamsOf(Plan plan, Enrollee enrollee) {
    boolean nameless = enrollee.getName().isEmpty();
    Map<String, Boolean> namesItsSender = new LinkedHashMap<>();
    plan.deviceSources()
        .forEach(
            source ->
                namesItsSender.put(
                    source.contract().stream(), source.contract().deviceField() != null));
    for (String stream : enrollee.getStreamsList()) {
      Boolean named = namesItsSender.get(stream);
      if (named == null) {
        throw Reason.INVALID.because(
            "app %s has no stream '%s'; it has %s"
                .formatted(plan.app(), stream, Words.some(List.copyOf(namesItsSender.keySet()))));
      }
      if (!named && !nameless) {
        throw Reason.INVALID.because(
            "stream '"
                + stream
                + "' has no device field, so it has one sender, whose name is empty; enrol that as ''");
      }
    }
    if (enrollee.getStreamsCount() > 0) {
      return enrollee.getStreamsList().stream().distinct().toList();
    }
    namesItsSender.values().removeIf(named -> named == nameless);
    if (namesItsSender.isEmpty()) {
      throw Reason.INVALID.because(
          nameless
              ? "give the device a name: the value of its readings' device field"
              : "no stream of app "
                  + plan.app()
                  + " has a device field, so it has one sender, whose name is empty; enrol that as ''");
    }
    return List.copyOf(namesItsSender.keySet());
  }

  private TokenReply forStaff(Caller caller, TokenRequest request) {
    if (request.getEnrolleesList().stream()
        .anyMatch(
            enrollee ->
                enrollee.getName().isEmpty()
                    || !enrollee.getGroup().isEmpty()
                    || enrollee.getStreamsCount() > 0)) {
      throw Reason.INVALID.because(
          "an operator or a trusted host has a name, and neither a group nor streams");
    }
    TokenReply.Builder reply = TokenReply.newBuilder();
    for (Enrollee enrollee : request.getEnrolleesList()) {
      store
          .all(Kind.CREDENTIAL)
          .filter(
              earlier ->
                  earlier.getRole() == request.getRole()
                      && earlier.getName().equals(enrollee.getName())
                      && earlier.getGeneration() == 0)
          .toList()
          .forEach(store::remove);
      StoredCredential.Builder credential =
          Credentials.newCredential(request.getRole(), "", enrollee.getName());
      reply.addTokens(credentials.token(credential, server, request.getLifetimeMillis()));
      store.audit(caller.actor(), "token", "", Credentials.actorOf(credential.build()));
    }
    return reply.build();
  }
}
