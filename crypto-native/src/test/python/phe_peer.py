"""python-paillier as a peer of PythonPaillierTest. All numbers are decimal.

phe_peer.py generate BITS            prints p and q
phe_peer.py encrypt N PLAINTEXT...   prints a ciphertext for each
phe_peer.py sum N CIPHERTEXT...      prints the ciphertext of their sum
phe_peer.py decrypt P Q CIPHERTEXT...
"""

import sys

from phe import EncryptedNumber, PaillierPrivateKey, PaillierPublicKey, generate_paillier_keypair


def answer(command: str, numbers: list[int]) -> list[int]:
    if command == "generate":
        _, private = generate_paillier_keypair(n_length=numbers[0])
        return [private.p, private.q]
    if command == "decrypt":
        p, q, *ciphertexts = numbers
        private = PaillierPrivateKey(PaillierPublicKey(p * q), p, q)
        return [private.decrypt(EncryptedNumber(private.public_key, c)) for c in ciphertexts]
    public = PaillierPublicKey(numbers[0])
    if command == "encrypt":
        return [public.encrypt(plaintext).ciphertext() for plaintext in numbers[1:]]
    if command == "sum":
        return [sum(EncryptedNumber(public, c) for c in numbers[1:]).ciphertext()]
    raise SystemExit(f"unknown command {command}")


if __name__ == "__main__":
    print(*answer(sys.argv[1], [int(word) for word in sys.argv[2:]]))
