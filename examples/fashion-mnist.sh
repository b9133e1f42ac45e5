#!/usr/bin/env bash
# Writes Fashion-MNIST, from Debian's package dataset-fashion-mnist, as LIBSVM files in the given
# folder: the first 10,000 training images and the 10,000 test images. The pictures of clothes are
# by Xiao, Rasul and Vollgraf of Zalando Research, under the MIT licence.
set -euo pipefail

source=/usr/share/datasets/fashion-mnist
rows=10000

# bytes FILE HEADER WIDTH: the bytes after the header as numbers, WIDTH to a line.
bytes() { gzip -dc "$source/$1" | od -An -v -tu1 -j"$2" -w"$3" -N$(($3 * rows)); }

convert() {
  paste <(bytes "$1-labels-idx1-ubyte.gz" 8 1) <(bytes "$1-images-idx3-ubyte.gz" 16 784) |
    awk '{ printf "%s", $1; for (i = 2; i <= NF; i++) if ($i) printf " %d:%s", i - 1, $i; print "" }' >"$2.part"
  [[ $(wc -l <"$2.part") == "$rows" ]]
  mv "$2.part" "$2"
}

mkdir -p "$1"
convert train "$1/fashion.train.svm" &
convert t10k "$1/fashion.test.svm"
wait $!
