#include "app/formats/hdf5/hdf5_listing.h"

#include <algorithm>

namespace slicewise {
namespace {

constexpr const char* matClass = "MATLAB_class";

Extents lengthsOf(hid_t space)
{
    std::vector<hsize_t> sizes(std::max(0, H5Sget_simple_extent_ndims(space)));
    H5Sget_simple_extent_dims(space, sizes.data(), nullptr);
    return {sizes.begin(), sizes.end()};
}

std::string linkedFile(hid_t group, const char* name, const H5L_info_t& link)
{
    std::vector<char> value(link.u.val_size);
    const char* file = nullptr;
    const bool isKnown =
        H5Lget_val(group, name, value.data(), value.size(), H5P_DEFAULT) >= 0
        && H5Lunpack_elink_val(value.data(), value.size(), nullptr, &file, nullptr) >= 0;
    return isKnown ? file : name;
}

void addDataSet(hid_t set, const std::string& name, std::vector<ListedArray>& arrays)
{
    const Hdf5Handle type(H5Dget_type(set));
    if (!type.isValid() || H5Tget_class(type.get()) == H5T_STRING)
        return;
    ListedArray array{name, lengthsOf(Hdf5Handle(H5Dget_space(set)).get()), ""};
    if (const auto pixels = pixelTypeOf(type.get())) {
        array.type = pixelTypeNames.nameOf(*pixels);
    } else {
        const bool isComplex = H5Tget_class(type.get()) == H5T_COMPOUND
                               && H5Tget_nmembers(type.get()) == 2
                               && H5Tget_member_class(type.get(), 0) == H5T_FLOAT;
        array.type = isComplex ? "complex" : "records";
        array.refusal = isComplex ? "holds complex numbers" : "holds records, not plain numbers";
    }
    if (!array.lengths.empty())
        arrays.push_back(array);
}

struct Visit {
    Hdf5Listing& listing;
    std::string prefix;
    bool entersLinkedGroups; // Only from the first file, since links may go round.
};

herr_t visitLink(hid_t group, const char* name, const H5L_info_t* link, void* state)
{
    const Visit& visit = *static_cast<Visit*>(state);
    const Hdf5Handle object(H5Oopen(group, name, H5P_DEFAULT));
    const bool isExternal = link->type == H5L_TYPE_EXTERNAL;
    if (isExternal && !object.isValid()) {
        visit.listing.missingFiles.push_back(linkedFile(group, name, *link));
    } else if (H5Iget_type(object.get()) == H5I_DATASET) {
        addDataSet(object.get(), visit.prefix + name, visit.listing.arrays);
    } else if (isExternal && visit.entersLinkedGroups) {
        Visit inner{visit.listing, visit.prefix + name + "/", false};
        H5Lvisit(object.get(), H5_INDEX_NAME, H5_ITER_INC, visitLink, &inner);
    }
    return 0;
}

herr_t findPaddedClass(hid_t group, const char* name, const H5L_info_t* /*link*/, void* /*state*/)
{
    const Hdf5Handle attribute(H5Aopen_by_name(group, name, matClass, H5P_DEFAULT, H5P_DEFAULT));
    return H5Tget_strpad(Hdf5Handle(H5Aget_type(attribute.get())).get()) == H5T_STR_NULLPAD;
}

} // namespace

std::optional<Hdf5Listing> listDataSets(hid_t file)
{
    Hdf5Listing listing;
    Visit visit{listing, "/", true};
    if (H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, visitLink, &visit) < 0)
        return std::nullopt;
    return listing;
}

// h5py keeps booleans as an enumeration.
std::optional<PixelType> pixelTypeOf(hid_t type)
{
    using enum StoredType::Kind;
    const auto bits = static_cast<int>(8 * H5Tget_size(type));
    switch (H5Tget_class(type)) {
    case H5T_INTEGER:
        return StoredType{H5Tget_sign(type) == H5T_SGN_NONE ? Unsigned : Signed, bits}.pixelType();
    case H5T_FLOAT:
        return StoredType{Float, bits}.pixelType();
    case H5T_ENUM:
        if (bits == 8 && H5Tget_nmembers(type) == 2)
            return PixelType::UInt8;
        return pixelTypeOf(Hdf5Handle(H5Tget_super(type)).get());
    default:
        return std::nullopt;
    }
}

bool hasPaddedMatClasses(hid_t file)
{
    return H5Literate(file, H5_INDEX_NAME, H5_ITER_INC, nullptr, findPaddedClass, nullptr) > 0;
}

bool isMatArray(hid_t file, const std::string& name)
{
    const auto has = [&](const char* attribute) {
        return H5Aexists_by_name(file, name.c_str(), attribute, H5P_DEFAULT) > 0;
    };
    const Hdf5Handle attribute(
        H5Aopen_by_name(file, name.c_str(), matClass, H5P_DEFAULT, H5P_DEFAULT));
    const Hdf5Handle type(H5Aget_type(attribute.get()));
    std::array<char, 16> text{};
    if (name.starts_with("/#") || has("MATLAB_empty") || has("MATLAB_object_decode")
        || !type.isValid() || H5Tis_variable_str(type.get()) != 0
        || H5Aget_storage_size(attribute.get()) >= text.size()
        || H5Aread(attribute.get(), type.get(), text.data()) < 0)
        return false;
    const std::string_view kind = text.data();
    return kind != "char" && kind != "cell";
}

} // namespace slicewise
