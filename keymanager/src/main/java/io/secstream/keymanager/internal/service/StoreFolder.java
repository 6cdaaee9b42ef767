package io.secstream.keymanager.internal.service;

import com.google.protobuf.ByteString;
import io.secstream.crypto.key.AesGcm;
import io.secstream.keymanager.internal.authority.Authority;
import io.secstream.keymanager.internal.authority.KeyPairs;
import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.keymanager.internal.store.KeyStoreException;
import io.secstream.keymanager.internal.store.KeyStoreException.Problem;
import io.secstream.keymanager.internal.store.Kind;
import io.secstream.keymanager.internal.store.MasterKey;
import io.secstream.protocol.internal.keys.client.IdentityFolder;
import io.secstream.protocol.internal.keys.client.PrivateFiles;
import io.secstream.protocol.internal.tls.Tls;
import io.secstream.protocol.internal.wire.LedgerEntry;
import io.secstream.protocol.internal.wire.Role;
import io.secstream.protocol.internal.wire.StoredBackup;
import io.secstream.protocol.internal.wire.StoredCredential;
import io.secstream.protocol.internal.wire.StoredEpoch;
import io.secstream.protocol.internal.wire.StoredSettings;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The folder of a key store, and what its owner does there while no server has it open. */
public record StoreFolder(Path path, Clock clock) {
  public static final Duration CERTIFICATE_LIFETIME = Duration.ofDays(365);

  private static final int ID_BYTES = 8;

  /** The folders that get the first operator's and the trusted hosts' certificates. */
  public record FirstCallers(URI server, IdentityFolder operator, IdentityFolder trusted) {}

  public StoreFolder(Path path) {
    this(path, Clock.systemUTC());
  }

  public boolean exists() {
    return Files.exists(file());
  }

  /** Makes the store, its authority and its signing key. It appears whole or not at all. */
  public void create(MasterKey master, FirstCallers callers) {
    if (exists()) {
      throw new KeyStoreException(
          Problem.OTHER, path + " holds a key store already; it was left as it is");
    }
    viaDraft(
        draft -> {
          try (KeyStore store = KeyStore.create(draft, master, clock)) {
            String id = Kind.hex(App.randomBytes(ID_BYTES));
            store.run(
                () -> {
                  store.put(
                      StoredSettings.newBuilder()
                          .setStoreId(id)
                          .setLedgerKey(App.randomBytes(AesGcm.KEY_BYTES))
                          .addAllAuthorities(new Authority(id, List.of()).withNext(clock.instant()))
                          .addAllSigners(KeyPairs.withNext(List.of(), clock.instant())));
                  store.audit(Caller.OWNER, "init", "", id);
                });
            certify(store, callers);
          }
        });
  }

  public KeyStore open(MasterKey master) {
    if (!exists()) {
      throw new KeyStoreException(
          Problem.OTHER,
          path + " holds no key store; make one with 'secstream keys init', or restore a backup");
    }
    try {
      if (PrivateFiles.isExposed(file())) {
        throw new KeyStoreException(Problem.OTHER, "other users may use it; run chmod 600 on it");
      }
      KeyStore store = KeyStore.open(file(), master, clock);
      // A crash during a backup or a restore leaves a copy, which a destruction would miss.
      try (var drafts = Files.newDirectoryStream(path, ".draft*")) {
        for (Path draft : drafts) {
          Files.deleteIfExists(draft);
        }
      } catch (IOException e) {
        store.close();
        throw e;
      }
      return store;
    } catch (IOException e) {
      throw new KeyStoreException(Problem.OTHER, "cannot open " + file() + ": " + e, e);
    } catch (KeyStoreException e) {
      String mend =
          e.problem() == Problem.DAMAGED
              ? "; bring a backup back with 'secstream keys restore'"
              : "";
      throw new KeyStoreException(
          e.problem(), "cannot open " + file() + ": " + e.getMessage() + mend, e);
    }
  }

  /** For an owner whose own certificate is lost or has expired. That one is revoked. */
  public void recertify(MasterKey master, FirstCallers callers) {
    try (KeyStore store = open(master)) {
      certify(store, callers);
    } catch (IOException e) {
      throw new KeyStoreException(Problem.OTHER, "cannot write a certificate: " + e, e);
    }
  }

  /** The next key is not asked for, or made, unless the old one opens the store. */
  public void replaceMasterKey(MasterKey old, Supplier<MasterKey> nextKey) {
    try (KeyStore store = open(old)) {
      MasterKey next = nextKey.get();
      store.run(
          () -> {
            store.replaceMasterKey(next);
            store.audit(Caller.OWNER, "replace", "", "master key");
          });
    }
  }

  /**
   * Puts a backup in the place of a store that is lost or damaged. Returns where a damaged one now
   * is. The result gives out no key until it has read its ledger.
   */
  public Optional<Path> restore(Path backup, MasterKey master, boolean withoutLedger) {
    requireNoSoundStore(master);
    Optional<Path> aside =
        Optional.of(path.resolve("damaged-" + clock.millis() + ".db")).filter(unused -> exists());
    viaDraft(
        draft -> {
          try (OutputStream copy = Files.newOutputStream(draft)) {
            Files.copy(backup, copy);
          }
          try (KeyStore store = openBackup(backup, draft, master)) {
            store.run(
                () -> {
                  markRestored(store, backup, aside);
                  if (withoutLedger) {
                    store.put(store.settings().toBuilder().clearLedgerEntries());
                    SharingFacts.forgetGrantees(store, new Grants(store, scopesOf(store)));
                  }
                });
          }
          if (aside.isPresent()) {
            PrivateFiles.move(file(), aside.get());
          }
          // SQLite would play the old file's journal into the new one.
          Files.deleteIfExists(journalOf(file()));
        });
    return aside;
  }

  private void requireNoSoundStore(MasterKey master) {
    if (!exists()) {
      return;
    }
    try {
      open(master).close();
    } catch (KeyStoreException e) {
      if (e.problem() == Problem.DAMAGED) {
        return;
      }
      throw e.problem() == Problem.WRONG_KEY
          ? new KeyStoreException(
              Problem.WRONG_KEY,
              e.getMessage()
                  + "; if the backup is under an earlier key and the store is damaged, move that file away first",
              e)
          : e;
    }
    throw new KeyStoreException(
        Problem.OTHER,
        "the store in "
            + path
            + " is sound, and a backup would only take its later keys away; it was left as it is");
  }

  private KeyStore openBackup(Path backup, Path copy, MasterKey master) {
    try {
      return KeyStore.open(copy, master, clock);
    } catch (KeyStoreException e) {
      throw new KeyStoreException(
          e.problem(), "cannot restore " + backup + ": " + e.getMessage(), e);
    }
  }

  /** A token that the backup shows as unspent may have been spent since. */
  private static void markRestored(KeyStore store, Path backup, Optional<Path> aside) {
    store.put(store.settings().toBuilder().setRestored(true));
    store
        .all(Kind.CREDENTIAL)
        .filter(credential -> credential.getGeneration() == 0)
        .toList()
        .forEach(credential -> store.put(credential.toBuilder().clearTokenDigest()));
    // One that was being prepared may have been given out since, to a device that is now revoked.
    store
        .all(Kind.EPOCH)
        .filter(epoch -> epoch.getPhase() == StoredEpoch.Phase.PREPARING)
        .toList()
        .forEach(epoch -> store.put(epoch.toBuilder().setPhase(StoredEpoch.Phase.RETIRING)));
    aside.ifPresent(
        file ->
            store.put(
                StoredBackup.newBuilder()
                    .setName(file.toAbsolutePath().toString())
                    .setTimeMillis(store.nowMillis())));
    store.audit(Caller.OWNER, "restore", "", backup.toAbsolutePath().toString());
  }

  private static void certify(KeyStore store, FirstCallers callers) throws IOException {
    long earlier = store.call(() -> revokeOwners(store));
    certify(store, Role.OPERATOR, Caller.OWNER, callers.operator(), callers.server());
    // Other hosts may be using the earlier one, so it stays until it is revoked by its name.
    certify(
        store,
        Role.TRUSTED,
        earlier == 0 ? "workers" : "workers-" + (earlier + 1),
        callers.trusted(),
        callers.server());
  }

  /** Returns how many there have been. */
  private static long revokeOwners(KeyStore store) {
    List<StoredCredential> owners =
        store
            .all(Kind.CREDENTIAL)
            .filter(each -> each.getRole() == Role.OPERATOR && each.getName().equals(Caller.OWNER))
            .toList();
    for (StoredCredential owner : owners) {
      store.put(owner.toBuilder().setRevoked(true));
      record(store, LedgerEntry.newBuilder().setRevokedCredential(owner.getId()));
    }
    new Exposures(store, scopesOf(store)).exposeAll(Caller.OWNER);
    return owners.size();
  }

  private static Scopes scopesOf(KeyStore store) {
    return new Scopes(store, fact -> record(store, fact));
  }

  /** The server writes it to the ledger when it next runs. */
  private static void record(KeyStore store, LedgerEntry.Builder fact) {
    store.put(Errands.toRecord(fact).setNumber(Errands.lastNumberIn(store) + 1));
  }

  private static void certify(
      KeyStore store, Role role, String name, IdentityFolder folder, URI server)
      throws IOException {
    StoredCredential.Builder credential =
        Credentials.newCredential(role, "", name)
            .setGeneration(1)
            .setExpiryMillis(store.nowMillis() + CERTIFICATE_LIFETIME.toMillis());
    store.run(
        () -> {
          store.put(credential.setAuthority(Authority.of(store.settings()).current().getNumber()));
          store.audit(Caller.OWNER, "certify", "", Credentials.actorOf(credential.build()));
        });
    KeyPair key = Tls.newKeyPair();
    folder.write(
        key,
        new Credentials(store, CERTIFICATE_LIFETIME)
            .certify(credential.build(), ByteString.copyFrom(key.getPublic().getEncoded())),
        server);
  }

  private interface Filling {
    void fill(Path draft) throws IOException;
  }

  private void viaDraft(Filling filling) {
    try {
      PrivateFiles.createFolder(path);
      Path draft = Files.createTempFile(path, ".draft", null);
      try {
        filling.fill(draft);
        PrivateFiles.move(draft, file());
      } finally {
        Files.deleteIfExists(draft);
        Files.deleteIfExists(journalOf(draft));
      }
    } catch (IOException e) {
      throw new KeyStoreException(
          Problem.OTHER, "cannot make a key store in " + path + ": " + e, e);
    }
  }

  private Path file() {
    return path.resolve("keys.db");
  }

  private static Path journalOf(Path file) {
    return file.resolveSibling(file.getFileName() + "-journal");
  }
}
