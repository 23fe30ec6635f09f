#!/usr/bin/env bash
# Checks datasets with the real loaders, kills a run at 50 random times, and runs the loop and GNU parallel examples.
# Needs plantgen, python3 and GNU parallel on the PATH.
set -euo pipefail

scripts=$(cd "$(dirname "$0")" && pwd)
venv=$scripts/../target/peers/loaders
[[ -d $venv ]] || python3 -m venv "$venv"
"$venv/bin/pip" install --quiet --disable-pip-version-check --no-compile \
    pycocotools==2.0.11 datasets==5.3.0 webdataset pillow trimesh==5.2.6 rtree scipy
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"

formats=coco,yolo,yolo-boxes,imagefolder,webdataset
plantgen dataset peony.easyl lupin.easyl -n 8 -o judged --quiet --size 256x192 --vary bed=0,2 --split 2,1,1 \
    --layers images,ids,depth,classes,amodal,meshes,points --format "$formats"
plantgen verify judged
HF_HOME=$scratch/cache HF_HUB_OFFLINE=1 "$venv/bin/python" "$scripts/judges/loaders.py" judged

small=(shrub.easyl --steps 2 --size 48 --quality draft --quiet --format "$formats")
plantgen dataset "${small[@]}" -n 400 -o whole

# The set grows a little each time. The time allowed follows what a run takes, so that kills fall in every stage.
kills=0 count=0 limit=50
while ((kills < 50)); do
    count=$((count < 400 ? count + 8 : count)) status=0
    timeout --foreground --signal KILL "$((1 + RANDOM % limit))e-3" \
        plantgen dataset "${small[@]}" -n "$count" -o killed || status=$?
    case $status in
    0) limit=$((limit * 2 / 3 + 1)) ;;
    124 | 137) kills=$((kills + 1)) limit=$((limit * 9 / 8 + 1)) ;;
    *) exit "$status" ;;
    esac
done
plantgen dataset "${small[@]}" -n 400 -o killed
diff -r whole killed
echo "killed $kills times, the set is the same"

"$scripts/examples/parallel.sh" 3 "${small[@]}" -n 400 -o 'in shards'
diff -r whole 'in shards'
echo "made by GNU parallel, the set is the same"

"$scripts/examples/loop.sh" looped 3 shrub.easyl --size 48 --quiet
looped=(looped/*.png)
((${#looped[@]} == 9))
echo "the loop made ${#looped[@]} files"
